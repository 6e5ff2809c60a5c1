package dev.orca.cad;

import java.time.Duration;

/**
 * The time by which a lease ends: it moves on as far as the monotonic or the wall clock does, whichever moves more.
 *
 * <p>Linux's monotonic clock stands still during a suspend, so by that clock alone a server would wake with a lease
 * that the others have long stopped waiting for. The wall clock can be set, so nobody may <em>wait</em> by this one:
 * see {@link Coordinator#clockSlipped}.
 */
public final class LeaseClock {
    /** The wall clock counts whole milliseconds, and the two are not read at one instant. */
    private static final long NOISE_NANOS = Duration.ofMillis(2).toNanos();

    /** Longer than any lease. It keeps a wall clock that is set to and fro by decades from overflowing the sum. */
    private static final long MAX_STEP_NANOS = Duration.ofHours(2).toNanos();

    private long offset;
    private long slip;

    public LeaseClock(long monotonicNanos, long wallMillis) {
        offset = offset(monotonicNanos, wallMillis);
    }

    public long now(long monotonicNanos, long wallMillis) {
        long step = offset(monotonicNanos, wallMillis) - offset;
        if (Math.abs(step) > NOISE_NANOS) {
            offset += step;
            slip += Math.min(Math.max(0, step), MAX_STEP_NANOS);
        }
        return monotonicNanos + slip;
    }

    /** How far this clock is ahead of the monotonic one. */
    public long slip() {
        return slip;
    }

    private static long offset(long monotonicNanos, long wallMillis) {
        return wallMillis * 1_000_000 - monotonicNanos;
    }
}
