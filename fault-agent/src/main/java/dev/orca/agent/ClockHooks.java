package dev.orca.agent;

/** What a server calls in place of {@link System#nanoTime}. A change of rate bends the clock and never steps it. */
public final class ClockHooks {
    // Guarded by the class's lock.
    private static double rate = 1;
    private static long realBaseNanos = System.nanoTime();
    private static long shownBaseNanos = realBaseNanos;

    private ClockHooks() {}

    public static synchronized long nanoTime() {
        long realNanos = System.nanoTime();
        long shownNanos = shownBaseNanos + (long) ((realNanos - realBaseNanos) * rate);
        double wanted = FaultAgent.control().clockRate();
        if (wanted != rate) {
            rate = wanted;
            realBaseNanos = realNanos;
            shownBaseNanos = shownNanos;
        }
        return shownNanos;
    }
}
