package dev.orca.core.role;

import dev.orca.core.Host;
import dev.orca.core.Surroundings;

/** Counts periods, at most one for each burst, so that this server's own pause is not held against others. */
public final class Ticker {
    private final Host host;
    private final long periodNanos;
    private long dueAt;

    /** Of half ticks. */
    public Ticker(Surroundings around) {
        this(around.host(), around.settings().tick().toNanos() / 2);
    }

    public Ticker(Host host, long periodNanos) {
        this.host = host;
        this.periodNanos = periodNanos;
        this.dueAt = host.nanos() + periodNanos;
    }

    /** Also makes sure of a burst for the next one. */
    public boolean periodPassed(long now) {
        boolean passed = now >= dueAt;
        if (passed) {
            dueAt = now + periodNanos;
        }
        host.wakeBy(dueAt);
        return passed;
    }
}
