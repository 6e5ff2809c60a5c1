package org.apache.zookeeper.server.watch;

import java.util.HashMap;
import java.util.Map;
import org.apache.zookeeper.Watcher;
import org.jspecify.annotations.NullMarked;

/** Moves a connection's watches between tables, which only this package can list. Internal to Orca. */
@NullMarked
public final class OrcaWatchMoves {
    private OrcaWatchMoves() {}

    public static void move(Watcher connection, WatchManager from, IWatchManager to) {
        Map<String, WatchStats> watches;
        synchronized (from) {
            watches = new HashMap<>(from.getWatch2Paths().getOrDefault(connection, Map.of()));
            from.removeWatcher(connection);
        }
        WatcherMode[] modes = WatcherMode.values();
        watches.forEach((path, kinds) -> {
            for (WatcherMode mode : modes) {
                if (kinds.hasMode(mode)) {
                    to.addWatch(path, connection, mode);
                }
            }
        });
    }
}
