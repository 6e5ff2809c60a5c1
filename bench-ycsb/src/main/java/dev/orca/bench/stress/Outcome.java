package dev.orca.bench.stress;

import java.util.List;
import org.HdrHistogram.Histogram;

/**
 * What one system made of one scenario.
 *
 * @param elections new epochs, beyond the one that a scenario forces
 * @param deaths why servers exited by themselves
 * @param writeMicros of the bystander on a server that the scenario spares
 * @param readMicros of the bystander in the thick of it
 * @param remark the scenario's own figure
 */
public record Outcome(
        long elections,
        long lostSessions,
        long failedRequests,
        List<String> deaths,
        Histogram writeMicros,
        Histogram readMicros,
        String remark) {
    Outcome remarking(String more) {
        return new Outcome(elections, lostSessions, failedRequests, deaths, writeMicros, readMicros, remark + more);
    }

    /** Whether the ensemble came through, however slowly. */
    public boolean unharmed() {
        return elections == 0 && lostSessions == 0 && failedRequests == 0 && deaths.isEmpty();
    }
}
