package dev.orca.agent;

/**
 * What a server calls in place of {@link System#nanoTime}. A change of rate bends the clock and never steps it. Time
 * that the server spent suspended does not count.
 */
public final class ClockHooks {
    // Guarded by the class's lock.
    private static double rate = 1;
    private static long awakeBaseNanos = awakeNanos();
    private static long shownBaseNanos = System.nanoTime();

    private ClockHooks() {}

    public static synchronized long nanoTime() {
        long awakeNanos = awakeNanos();
        long shownNanos = shownBaseNanos + (long) ((awakeNanos - awakeBaseNanos) * rate);
        double wanted = FaultAgent.control().clockRate();
        if (wanted != rate) {
            rate = wanted;
            awakeBaseNanos = awakeNanos;
            shownBaseNanos = shownNanos;
        }
        return shownNanos;
    }

    /** A suspend between the two readings would make the clock step, so they are then taken again. */
    private static long awakeNanos() {
        ControlFile control = FaultAgent.control();
        while (true) {
            long suspendedNanos = control.suspendedNanos();
            long realNanos = System.nanoTime();
            if (control.suspendedNanos() == suspendedNanos) {
                return realNanos - suspendedNanos;
            }
        }
    }
}
