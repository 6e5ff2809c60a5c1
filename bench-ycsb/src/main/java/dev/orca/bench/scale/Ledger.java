package dev.orca.bench.scale;

import dev.orca.ensemble.Server;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The voters' own counts at one moment, from which a case's costs and mishaps follow. */
final class Ledger {
    private record Counts(long elections, long leaseLapses) {}

    private final Map<Server, Counts> counts = new HashMap<>();

    Ledger(List<Server> voters) {
        for (Server voter : voters) {
            Map<String, String> mntr = voter.awaitServing().metrics();
            counts.put(
                    voter,
                    new Counts(
                            Long.parseLong(mntr.getOrDefault("zk_looking_count", "0")),
                            Long.parseLong(mntr.getOrDefault("zk_orca_lease_lapses", "0"))));
        }
    }

    /** The most that any voter has been in. */
    long electionsSince(Ledger earlier) {
        return counts.entrySet().stream()
                .mapToLong(now ->
                        now.getValue().elections() - earlier.of(now.getKey()).elections())
                .max()
                .orElse(0);
    }

    /** On all voters. A new role counts from zero. */
    long leaseLapsesSince(Ledger earlier) {
        long lapses = 0;
        for (Map.Entry<Server, Counts> now : counts.entrySet()) {
            Counts before = earlier.of(now.getKey());
            lapses += now.getValue().leaseLapses()
                    - (now.getValue().elections() == before.elections() ? before.leaseLapses() : 0);
        }
        return lapses;
    }

    private Counts of(Server voter) {
        return Objects.requireNonNull(counts.get(voter));
    }
}
