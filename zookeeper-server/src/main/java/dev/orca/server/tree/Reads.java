package dev.orca.server.tree;

import dev.orca.tree.Node;
import dev.orca.tree.Tree;
import java.util.ArrayList;
import java.util.List;
import org.apache.zookeeper.KeeperException.NoNodeException;
import org.apache.zookeeper.Watcher;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;

/** Clients' reads, with the watches that they set. The caller keeps a write from falling between the two. */
public record Reads(LiveTree tree, Watches watches) {
    /** Leaves the value unread in a {@link StatWithValue}, and then returns null. */
    public byte @Nullable [] value(String path, @Nullable Stat stat, @Nullable Watcher watcher) throws NoNodeException {
        Node node = existing(path, stat);
        if (watcher != null) {
            watches.onData().addWatch(path, watcher);
        }
        if (stat instanceof StatWithValue carrier) {
            carrier.carry(tree, node);
            Usage.read(path, carrier.getDataLength());
            return null;
        }
        byte[] value = tree.checked(node::value);
        Usage.read(path, value == null ? 0 : value.length);
        return value;
    }

    /** Sets its watch on a missing znode too. */
    public Stat stat(String path, @Nullable Watcher watcher) throws NoNodeException {
        if (watcher != null) {
            watches.onData().addWatch(path, watcher);
        }
        Stat stat = new Stat();
        existing(path, stat);
        Usage.read(path, 0);
        return stat;
    }

    /** The names are not decoded if the reply is in the cache, as it is for all but the first of a znode's watchers. */
    public List<String> children(String path, @Nullable Stat stat, @Nullable Watcher watcher) throws NoNodeException {
        Node node;
        Tree version;
        synchronized (tree) {
            node = existing(path, stat);
            version = tree.read(now -> now);
        }
        if (watcher != null) {
            watches.onChildren().addWatch(path, watcher);
        }
        Usage.read(path, node.childNameChars());
        return new Listing(tree, version, path, node);
    }

    public List<ACL> acl(String path, @Nullable Stat stat) throws NoNodeException {
        Node node = existing(path, stat);
        return new ArrayList<>(tree.checked(() -> Jute.acl(node.acl())));
    }

    /** ZooKeeper also counts the root's second name if the path is its first, the empty one. */
    public int descendants(String path) {
        Node node = tree.find(path);
        return node == null ? 0 : Math.toIntExact(node.descendants()) + (path.isEmpty() ? 1 : 0);
    }

    private Node existing(String path, @Nullable Stat stat) throws NoNodeException {
        Node node = tree.find(path);
        if (node == null) {
            throw new NoNodeException();
        }
        Jute.fill(stat, node.stat());
        return node;
    }
}
