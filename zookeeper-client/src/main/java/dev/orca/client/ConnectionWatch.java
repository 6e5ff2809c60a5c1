package dev.orca.client;

import java.util.concurrent.atomic.AtomicLong;
import org.apache.zookeeper.AddWatchMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.WatchedEvent;
import org.apache.zookeeper.Watcher;
import org.apache.zookeeper.Watcher.Event.EventType;
import org.apache.zookeeper.Watcher.Event.KeeperState;
import org.apache.zookeeper.ZooKeeper;

/**
 * Counts the connections that a handle has lost. The default watcher is the application's, but every other watcher
 * hears of connections too, so this one watches a path that never changes.
 *
 * <p>Events wait in a queue behind the application's callbacks, so the count lags. It is exact only inside a callback
 * of the same handle, for all that happened before that callback's reply arrived.
 */
final class ConnectionWatch implements Watcher {
    private static final String PATH = "/zookeeper/orca/connection";

    private final ZooKeeper zooKeeper;
    private final AtomicLong losses = new AtomicLong();
    private volatile boolean removed;

    // Owned by the handle's event thread.
    private boolean disconnected;

    private ConnectionWatch(ZooKeeper zooKeeper) {
        this.zooKeeper = zooKeeper;
    }

    static ConnectionWatch on(ZooKeeper zooKeeper) throws KeeperException, InterruptedException {
        ConnectionWatch watch = new ConnectionWatch(zooKeeper);
        zooKeeper.addWatch(PATH, watch, AddWatchMode.PERSISTENT);
        return watch;
    }

    long losses() {
        return losses.get();
    }

    /** Once removed, it would miss a loss. */
    boolean isRemoved() {
        return removed;
    }

    void remove() {
        if (!removed) {
            removed = true;
            zooKeeper.removeWatches(PATH, this, WatcherType.Any, true, (code, path, context) -> {}, null);
        }
    }

    @Override
    public void process(WatchedEvent event) {
        if (event.getType() == EventType.PersistentWatchRemoved) {
            removed = true;
        } else if (event.getType() == EventType.None && event.getState() != KeeperState.SaslAuthenticated) {
            boolean connected = event.getState() == KeeperState.SyncConnected;
            // The handle drops the Disconnected event if the loss also failed a removeWatches call. Then a second
            // SyncConnected in a row is the only sign.
            if (!connected || !disconnected) {
                losses.incrementAndGet();
            }
            disconnected = !connected;
        }
    }
}
