package dev.orca.server.tree;

import dev.orca.tree.Node;
import java.util.AbstractSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.apache.zookeeper.Quotas;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Stat;
import org.apache.zookeeper.server.DataNode;
import org.apache.zookeeper.server.ZooKeeperServer;
import org.jspecify.annotations.Nullable;

/** A znode as ZooKeeper's request checks and authentication providers expect it. Changing it changes no tree. */
@SuppressWarnings("UnsynchronizedOverridesSynchronized") // Nothing here changes.
public final class NodeView extends DataNode {
    private static final Long NO_ACL_ID = 0L;

    private final LiveTree tree;
    private final String path;
    private final Node node;

    NodeView(LiveTree tree, String path, Node node) {
        // Only the check of a quota reads the field. Other values are verified when they are asked for.
        super(
                path.startsWith(Quotas.quotaZookeeper) ? tree.checked(node::value) : null,
                NO_ACL_ID,
                Jute.stat(node.storedStat()));
        this.tree = tree;
        this.path = path;
        this.node = node;
    }

    public static @Nullable NodeView find(LiveTree tree, String path) {
        Node node = tree.find(path);
        return node == null ? null : new NodeView(tree, path, node);
    }

    /** The caller must not change the list. */
    public List<ACL> acl() {
        return tree.checked(() -> Jute.acl(node.acl()));
    }

    @Override
    public byte @Nullable [] getData() {
        return tree.checked(node::value);
    }

    @Override
    public void copyStat(Stat to) {
        Jute.fill(to, node.stat());
    }

    @Override
    public boolean isDigestCached() {
        return true;
    }

    @Override
    public long getDigest() {
        return ZooKeeperServer.isDigestEnabled() ? node.zooKeeperDigest() : 0;
    }

    /** Most callers want only the size. The names are those at the time of the iteration. */
    @Override
    public Set<String> getChildren() {
        return new AbstractSet<>() {
            @Override
            public int size() {
                return node.childCount();
            }

            @Override
            public boolean contains(@Nullable Object name) {
                return name instanceof String text
                        && !text.isEmpty()
                        && !text.contains("/")
                        && tree.find((path.equals("/") ? "" : path) + "/" + text) != null;
            }

            @Override
            public Iterator<String> iterator() {
                return tree.read(now -> now.find(path) == null ? List.<String>of() : List.copyOf(now.childNames(path)))
                        .iterator();
            }
        };
    }
}
