package dev.orca.cli.status;

import java.time.Duration;
import java.util.Optional;

/**
 * What a witness holds, as it or its leader reports it.
 *
 * @param needed nothing commits without a witness; only a leader knows
 * @param seconds how long there is room at the recent rate of writes; only a leader knows, and not while it is idle
 */
public record ReserveStatus(boolean fed, long usedBytes, long limitBytes, boolean needed, Optional<Long> seconds) {
    static Optional<ReserveStatus> of(ServerStatus server) {
        return server.flag("orca_witness_fed")
                .map(fed -> new ReserveStatus(
                        fed,
                        server.number("orca_reserve_used_bytes").orElse(0L),
                        server.number("orca_reserve_limit_bytes").orElse(0L),
                        server.flag("orca_witness_needed").orElse(false),
                        server.number("orca_reserve_seconds")));
    }

    String describe() {
        return (fed ? "fed" : "not fed") + ", reserve " + Table.bytes(usedBytes) + " of " + Table.bytes(limitBytes);
    }

    /** For a leader's report. */
    Optional<String> outlook() {
        Optional<String> span = seconds.map(left -> "about " + roughly(Duration.ofSeconds(left)));
        if (!needed) {
            return span.map(time -> "At this rate of writes, the reserve would cover an outage of " + time + ".");
        }
        return Optional.of("Too few data voters are up, so every write needs a witness"
                + span.map(time -> ". At this rate, its reserve lasts " + time).orElse("") + ".");
    }

    private static String roughly(Duration time) {
        if (time.toDays() >= 2) {
            return Table.count(time.toDays()) + " days";
        }
        if (time.toHours() >= 2) {
            return time.toHours() + " hours";
        }
        return time.toMinutes() >= 2 ? time.toMinutes() + " minutes" : time.toSeconds() + " s";
    }
}
