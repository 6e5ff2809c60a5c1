package dev.orca.cli.status;

import java.util.List;
import java.util.Optional;

/** The status as people read it: a row a server, then the notes. */
public final class StatusTable {
    private static final String UNKNOWN = "-";

    private StatusTable() {}

    public static String render(EnsembleStatus ensemble) {
        Table table = new Table("SERVER", "ID", "ROLE", "MODE", "ACTIVE SET", "APPLIED", "PERSISTED", "DURABLE", "LAG");
        ensemble.servers().forEach(server -> table.add(row(ensemble, server).toArray()));
        StringBuilder text = new StringBuilder(table.toString());
        List<String> notes = ensemble.notes();
        if (!notes.isEmpty()) {
            text.append('\n').append(String.join("\n", notes)).append('\n');
        }
        return text.toString();
    }

    private static List<String> row(EnsembleStatus ensemble, ServerStatus server) {
        return List.of(
                server.endpoint().toString(),
                server.id().map(String::valueOf).orElse(UNKNOWN),
                server.role() + (server.recovering() ? ", recovering" : ""),
                server.text("orca_mode").orElse(UNKNOWN),
                activeSet(server),
                server.isWitness() ? UNKNOWN : hex(server.appliedZxid()),
                hex(server.number("orca_persisted_zxid")),
                hex(server.number("orca_durable_zxid")),
                ensemble.lag(server).map(String::valueOf).orElse(UNKNOWN));
    }

    private static String activeSet(ServerStatus server) {
        if (server.activeMember().orElse(false)) {
            return server.number("orca_active_set_size")
                    .map(size -> "member (of " + size + ")")
                    .orElse("member");
        }
        boolean hasActiveSet = server.text("orca_mode")
                .filter(mode -> mode.matches("cad|cad-async|linearizable|.*\\+active-set"))
                .isPresent();
        return hasActiveSet && server.takesClients() ? "out" : UNKNOWN;
    }

    private static String hex(Optional<Long> zxid) {
        return zxid.filter(value -> value >= 0)
                .map(value -> "0x" + Long.toHexString(value))
                .orElse(UNKNOWN);
    }
}
