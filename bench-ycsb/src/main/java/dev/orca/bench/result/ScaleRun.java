package dev.orca.bench.result;

/**
 * One system's leader in one case at one size.
 *
 * @param units how many of the case's {@linkplain ScaleCase#unit pieces of work} there were
 * @param cpuSeconds without the JIT compilers'
 * @param threads the most at any time
 * @param p99Ms from a write's sending to an observer's applying it, or of a read; zero in other cases
 * @param emulatorLagMs the longest that one of the emulator's timers was late
 */
public record ScaleRun(
        String system,
        int observers,
        int sessions,
        ScaleCase scaleCase,
        double seconds,
        double units,
        double cpuSeconds,
        double heapMb,
        int threads,
        double longestStepMs,
        double p99Ms,
        double emulatorLagMs,
        Mishaps mishaps) {
    /** An emulator that is this late sets the pace itself, and spares the leader. */
    public static final int MAX_LAG_MS = 250;

    /**
     * What must not happen at any size.
     *
     * @param elections beyond the one that a killed leader needs
     * @param wrongValues a value that arrived changed or out of order, or a read that was stale
     * @param unfinished why the case did not end; empty if it did
     */
    public record Mishaps(long elections, long leaseLapses, long lostSessions, long wrongValues, String unfinished) {
        public boolean any() {
            return elections + leaseLapses + lostSessions + wrongValues > 0 || !unfinished.isEmpty();
        }
    }

    /** For a leader that has failed before or between the cases. */
    public static ScaleRun brokenOff(String system, int observers, String why) {
        return new ScaleRun(
                system, observers, 0, ScaleCase.OPENING, 0, 1, 0, 0, 0, 0, 0, 0, new Mishaps(0, 0, 0, 0, why));
    }

    public boolean lagged() {
        return emulatorLagMs > MAX_LAG_MS;
    }

    /** Whether its figures say what the case costs the leader. */
    public boolean counts() {
        return !lagged() && mishaps.unfinished().isEmpty();
    }

    public double cpuMicrosPerUnit() {
        return 1e6 * cpuSeconds / units;
    }
}
