package dev.orca.bench.query;

import java.time.Duration;
import java.util.List;
import java.util.Set;

/**
 * What to measure, from options that have been checked.
 *
 * @param children under the larger of the two parents that are paged
 * @param length of one run
 */
public record QueryPlan(
        Set<Part> parts, int jobs, int children, int runs, Duration length, Duration warmUp, List<String> jvmOptions) {
    /** In the order in which they run. */
    public enum Part {
        FINDING,
        WRITES,
        PAGES,
        OUTAGE
    }
}
