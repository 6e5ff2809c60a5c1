package dev.orca.server.tree;

import dev.orca.tree.Change;
import java.util.List;
import org.apache.zookeeper.Watcher;
import org.apache.zookeeper.Watcher.Event.EventType;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.server.watch.IWatchManager;
import org.apache.zookeeper.server.watch.OrcaWatchMoves;
import org.apache.zookeeper.server.watch.WatchManager;

/** ZooKeeper's two tables of watches, and which of them each change fires. */
public record Watches(IWatchManager onData, IWatchManager onChildren) {
    /** Tables that no tree fires. */
    public static Watches empty() {
        return new Watches(new WatchManager(), new WatchManager());
    }

    /** False if {@code watchManagerName} names another kind of table than the default. */
    public boolean canMove() {
        return onData.getClass() == WatchManager.class;
    }

    public void move(Watcher connection, Watches to) {
        OrcaWatchMoves.move(connection, (WatchManager) onData, to.onData);
        OrcaWatchMoves.move(connection, (WatchManager) onChildren, to.onChildren);
    }

    public void fire(LiveTree tree, List<Change> changes, long zxid) {
        for (Change change : changes) {
            String path = change.path();
            List<ACL> acl = new LazyList<>(
                    tree,
                    tree.checked(change.acl()::size),
                    () -> Jute.acl(change.acl()).iterator());
            switch (change.kind()) {
                case CREATED -> onData.triggerWatch(path, EventType.NodeCreated, zxid, acl);
                case DATA_CHANGED -> onData.triggerWatch(path, EventType.NodeDataChanged, zxid, acl);
                case CHILDREN_CHANGED -> onChildren.triggerWatch(path, EventType.NodeChildrenChanged, zxid, acl);
                case DELETED -> {
                    var told = onData.triggerWatch(path, EventType.NodeDeleted, zxid, acl);
                    onChildren.triggerWatch(path, EventType.NodeDeleted, zxid, acl, told);
                }
            }
        }
    }
}
