package dev.orca.server.engine;

/** Monotonic nanoseconds, shifted to be above zero as the state machines expect. */
public final class Clock {
    private static final long ORIGIN = System.nanoTime() - 1;

    private Clock() {}

    public static long now() {
        return System.nanoTime() - ORIGIN;
    }
}
