package dev.orca.cli;

import dev.orca.cli.status.Table;
import dev.orca.server.admin.Load;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What {@code orca top} shows: the loads of several servers as rates, with each path added up over them. */
record LoadReport(List<ServerRow> servers, List<ClientRow> clients, List<PathRow> paths, List<String> notes) {
    /** For each second. */
    record Rates(long reads, long writes, long bytesIn) {
        static Rates of(Load.Counts counts, long millis) {
            return new Rates(
                    perSecond(counts.reads(), millis),
                    perSecond(counts.writes(), millis),
                    perSecond(counts.bytesIn(), millis));
        }

        Rates plus(Rates other) {
            return new Rates(reads + other.reads, writes + other.writes, bytesIn + other.bytesIn);
        }

        long requests() {
            return reads + writes;
        }
    }

    record ServerRow(long id, Rates perSecond) {}

    /** @param session as text, because many JSON readers round a 64-bit number */
    record ClientRow(
            String address, String session, String user, long server, Rates perSecond, long bytesOutPerSecond) {}

    record PathRow(String path, Rates perSecond) {}

    static LoadReport of(NavigableMap<Long, Load> loads, int limit, List<String> notes) {
        List<ServerRow> servers = new ArrayList<>();
        List<ClientRow> clients = new ArrayList<>();
        Map<String, Rates> paths = new TreeMap<>();
        loads.forEach((id, load) -> {
            servers.add(new ServerRow(id, Rates.of(load.total(), load.millis())));
            load.clients()
                    .forEach(client -> clients.add(new ClientRow(
                            client.address(),
                            "0x" + Long.toHexString(client.session()),
                            client.user(),
                            id,
                            Rates.of(client.counts(), load.millis()),
                            perSecond(client.bytesOut(), load.millis()))));
            load.paths().forEach(path -> paths.merge(path.path(), Rates.of(path.counts(), load.millis()), Rates::plus));
        });
        return new LoadReport(
                servers,
                busiest(clients.stream(), ClientRow::perSecond, limit),
                busiest(
                        paths.entrySet().stream().map(path -> new PathRow(path.getKey(), path.getValue())),
                        PathRow::perSecond,
                        limit),
                notes);
    }

    /** Rounded up, so that what was seen never shows as nothing. */
    private static long perSecond(long count, long millis) {
        return (long) Math.ceil(count * 1000.0 / Math.max(1, millis));
    }

    private static <T> List<T> busiest(Stream<T> rows, Function<T, Rates> rates, int limit) {
        return rows.sorted(Comparator.comparingLong(row -> -rates.apply(row).requests()))
                .limit(limit)
                .toList();
    }

    String tables() {
        Table ofServers = new Table("READS/S", "WRITES/S", "IN/S", "SERVER");
        servers.forEach(row -> add(ofServers, row.perSecond, row.id));
        Table ofClients = new Table("READS/S", "WRITES/S", "IN/S", "OUT/S", "SERVER", "SESSION", "CLIENT", "USER");
        clients.forEach(row -> add(
                ofClients,
                row.perSecond,
                Table.bytes(row.bytesOutPerSecond),
                row.server,
                row.session,
                row.address,
                row.user));
        Table ofPaths = new Table("READS/S", "WRITES/S", "IN/S", "PATH");
        paths.forEach(row -> add(ofPaths, row.perSecond, row.path));
        return ofServers + "\n" + ofClients + "\n" + ofPaths
                + notes.stream().map(note -> "\n" + note + "\n").collect(Collectors.joining());
    }

    private static void add(Table table, Rates rates, Object... rest) {
        table.add(Stream.concat(
                        Stream.of(Table.count(rates.reads), Table.count(rates.writes), Table.bytes(rates.bytesIn)),
                        Stream.of(rest))
                .toArray());
    }
}
