package dev.orca.server.tree;

import java.io.PrintWriter;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.zookeeper.Watcher;
import org.apache.zookeeper.server.watch.IWatchManager;
import org.apache.zookeeper.server.watch.OrcaWatchReports;
import org.apache.zookeeper.server.watch.WatchesPathReport;
import org.apache.zookeeper.server.watch.WatchesReport;
import org.apache.zookeeper.server.watch.WatchesSummary;

/** The watches of all lanes, for a connection that closes and for an operator. Safe for any thread. */
public final class WatchTables {
    private final List<Watches> all = new CopyOnWriteArrayList<>();

    public void add(Watches watches) {
        all.add(watches);
    }

    public void remove(Watches watches) {
        all.remove(watches);
    }

    public void forget(Watcher connection) {
        for (Watches watches : all) {
            watches.onData().removeWatcher(connection);
            watches.onChildren().removeWatcher(connection);
        }
    }

    public int count() {
        return all.stream()
                .mapToInt(watches ->
                        watches.onData().size() + watches.onChildren().size())
                .sum();
    }

    public WatchesReport bySession() {
        return OrcaWatchReports.bySession(onData());
    }

    public WatchesPathReport byPath() {
        return OrcaWatchReports.byPath(onData());
    }

    public WatchesSummary summary() {
        return OrcaWatchReports.summary(onData());
    }

    /** As {@code wchs} prints it. */
    public void printSummary(PrintWriter out) {
        WatchesSummary summary = summary();
        out.print(summary.getNumConnections() + " connections watching " + summary.getNumPaths() + " paths\n"
                + "Total watches:" + summary.getTotalWatches());
    }

    /** As {@code wchp} and {@code wchc} print them. */
    public void print(PrintWriter out, boolean byPath) {
        if (!byPath) {
            onData().forEach(table -> table.dumpWatches(out, false));
            return;
        }
        byPath().toMap().forEach((path, sessions) -> {
            out.println(path);
            sessions.forEach(session -> out.print("\t0x" + Long.toHexString(session) + "\n"));
        });
    }

    /** ZooKeeper reports no others. */
    private List<IWatchManager> onData() {
        return all.stream().map(Watches::onData).toList();
    }
}
