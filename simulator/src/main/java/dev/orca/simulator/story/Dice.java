package dev.orca.simulator.story;

import java.util.List;
import java.util.SplittableRandom;

/** A source of chance. Each part of a schedule has its own, so that dropping a step disturbs few others. */
public final class Dice {
    public static final long MS = 1_000_000;

    private final SplittableRandom random;

    public Dice(long seed, String part) {
        random = new SplittableRandom(new SplittableRandom(seed).nextLong() ^ part.hashCode());
    }

    public boolean percent(int chance) {
        return random.nextInt(100) < chance;
    }

    /** Both ends are included. */
    public int between(int low, int high) {
        return random.nextInt(low, high + 1);
    }

    public long nanos(long lowNanos, long highNanos) {
        return random.nextLong(lowNanos, Math.max(lowNanos, highNanos) + 1);
    }

    /** A time in nanoseconds, from bounds in milliseconds. */
    public long nanosBetweenMs(long lowMs, long highMs) {
        return nanos(lowMs * MS, highMs * MS);
    }

    public long anyLong() {
        return random.nextLong();
    }

    public int oneOf(int... choices) {
        return choices[random.nextInt(choices.length)];
    }

    public <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
