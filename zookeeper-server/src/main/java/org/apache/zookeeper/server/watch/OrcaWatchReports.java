package org.apache.zookeeper.server.watch;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.NullMarked;

/** Adds up ZooKeeper's reports on several tables of watches, which only this package can make. Internal to Orca. */
@NullMarked
public final class OrcaWatchReports {
    private OrcaWatchReports() {}

    public static WatchesReport bySession(List<IWatchManager> tables) {
        return new WatchesReport(merged(tables, table -> table.getWatches().toMap()));
    }

    public static WatchesPathReport byPath(List<IWatchManager> tables) {
        return new WatchesPathReport(
                merged(tables, table -> table.getWatchesByPath().toMap()));
    }

    /** A connection is in one table, but a path may be in all. */
    public static WatchesSummary summary(List<IWatchManager> tables) {
        List<WatchesSummary> parts =
                tables.stream().map(IWatchManager::getWatchesSummary).toList();
        return new WatchesSummary(
                parts.stream().mapToInt(WatchesSummary::getNumConnections).sum(),
                tables.size() == 1
                        ? parts.get(0).getNumPaths()
                        : byPath(tables).toMap().size(),
                parts.stream().mapToInt(WatchesSummary::getTotalWatches).sum());
    }

    private static <K, V> Map<K, Set<V>> merged(
            List<IWatchManager> tables, Function<IWatchManager, Map<K, Set<V>>> report) {
        Map<K, Set<V>> all = new HashMap<>();
        for (IWatchManager table : tables) {
            report.apply(table)
                    .forEach((key, values) ->
                            all.computeIfAbsent(key, unused -> new HashSet<>()).addAll(values));
        }
        return all;
    }
}
