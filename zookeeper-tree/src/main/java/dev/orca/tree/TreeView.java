package dev.orca.tree;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What both a published version and a writer can tell. A leader prepares a request from these. */
public sealed interface TreeView permits Tree, TreeWriter {
    /** Of the newest transaction inside. */
    long zxid();

    /** Null if there is no such znode, which is also the answer to a malformed path. */
    @Nullable
    Node find(String path);

    /** In name order. */
    List<String> ephemerals(long session);

    /** The path of the nearest znode at or above this path that has a quota, whether or not either exists. */
    @Nullable
    String nearestQuota(String path);

    /** Version 2 of the digest that ZooKeeper puts in transactions and snapshots. */
    long zooKeeperDigest();

    /**
     * Also covers ACLs, each znode's number of children, and the znodes below {@code /zookeeper}. It leaves out what
     * healthy servers may differ in: the value and stat of the config znode, and the usage of quotas.
     */
    long orcaDigest();
}
