package dev.orca.bench.scale;

import dev.orca.bench.result.ScaleCase;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/**
 * What to measure.
 *
 * @param sizes numbers of observers, rising
 * @param readsPerSecond on each observer
 * @param duration of a case that has no end of its own
 * @param patience for one that has
 */
public record ScalePlan(
        List<Lineup> lineups,
        List<Integer> sizes,
        int sessionsEach,
        Set<ScaleCase> cases,
        int writesPerSecond,
        int readsPerSecond,
        Duration duration,
        Duration warmUp,
        Duration patience,
        List<String> jvmOptions) {
    /** ZooKeeper queues each transaction for each observer without a limit, so the heap grows with both. */
    int heapMb(int observers) {
        return 256 + (int) ((long) observers * sessionsEach / 64) + observers / 2;
    }
}
