package dev.orca.faults.simulation;

import java.util.List;
import java.util.SplittableRandom;

/** A schedule's only source of chance. */
final class Dice {
    static final long MS = 1_000_000;

    private final SplittableRandom random;

    Dice(long seed) {
        random = new SplittableRandom(seed);
    }

    boolean percent(int chance) {
        return random.nextInt(100) < chance;
    }

    /** Both ends are included. */
    int between(int low, int high) {
        return random.nextInt(low, high + 1);
    }

    long nanos(long lowNanos, long highNanos) {
        return random.nextLong(lowNanos, highNanos + 1);
    }

    /** A time in nanoseconds, from bounds in milliseconds. */
    long nanosBetweenMs(long lowMs, long highMs) {
        return nanos(lowMs * MS, highMs * MS);
    }

    <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
