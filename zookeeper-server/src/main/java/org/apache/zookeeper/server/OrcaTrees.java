package org.apache.zookeeper.server;

import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.zookeeper.data.ACL;
import org.jspecify.annotations.NullMarked;

/** What ZooKeeper's tree shows only to its own package. The tree must not be in use. Internal to Orca. */
@NullMarked
public final class OrcaTrees {
    private static final long UNCOUNTED_OPEN_ACL = -1;
    private static final int DIGEST_VERSION = new DigestCalculator().getDigestVersion();

    private OrcaTrees() {}

    public static int digestVersion() {
        return DIGEST_VERSION;
    }

    public static boolean hasUncountedAcl(DataNode node) {
        return node.acl == UNCOUNTED_OPEN_ACL;
    }

    /** True if the node names an ACL that is not in the tree's table. */
    public static boolean lacksAcl(DataTree tree, DataNode node) {
        return !hasUncountedAcl(node)
                && !tree.getReferenceCountedAclCache().longKeyMap.containsKey(node.acl);
    }

    /** How many nodes use an ACL from the table. */
    public static long countedAclUses(DataTree tree) {
        Map<Long, ? extends AtomicLong> uses = tree.getReferenceCountedAclCache().referenceCounter;
        return uses.values().stream().mapToLong(AtomicLong::get).sum();
    }

    /** Gives an ACL to a node that lacks one, and leaves its stat alone. */
    public static void giveAcl(DataTree tree, DataNode node, List<ACL> acl) {
        node.acl = tree.getReferenceCountedAclCache().convertAcls(acl);
    }
}
