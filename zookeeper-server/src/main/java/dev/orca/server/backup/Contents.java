package dev.orca.server.backup;

import dev.orca.tree.Node;
import dev.orca.tree.Tree;
import java.util.Objects;
import org.apache.zookeeper.ZooDefs;

/**
 * What a tree holds, for an operator to tell one from another.
 *
 * @param changedMillis when the newest value was written; zero in a new tree
 */
public record Contents(long zxid, long znodes, long valueBytes, int sessions, long ephemerals, long changedMillis) {
    /** Costs a walk of the tree. */
    public static Contents of(Tree tree) {
        long[] changed = {0};
        long[] ephemerals = {0};
        tree.visit("/", (path, depth, node) -> {
            if (!path.startsWith(ZooDefs.ZOOKEEPER_NODE_SUBTREE)) {
                changed[0] = Math.max(changed[0], node.storedStat().mtime());
            }
            return true;
        });
        Backup.owners(tree)
                .forEach(session -> ephemerals[0] += tree.ephemerals(session).size());
        Node root = Objects.requireNonNull(tree.find("/"));
        return new Contents(
                tree.zxid(),
                root.descendants() + 1,
                root.subtreeBytes(),
                tree.sessions().size(),
                ephemerals[0],
                changed[0]);
    }
}
