package dev.orca.core.role;

import dev.orca.core.Host;
import dev.orca.core.Surroundings;

/** Counts half ticks, at most one for each burst, so that this server's own pause is not held against others. */
public final class Ticker {
    private final Host host;
    private final long periodNanos;
    private long dueAt;

    public Ticker(Surroundings around) {
        this.host = around.host();
        this.periodNanos = around.settings().tick().toNanos() / 2;
        this.dueAt = host.nanos() + periodNanos;
    }

    /** Also makes sure of a burst for the next one. */
    public boolean halfTickPassed(long now) {
        boolean passed = now >= dueAt;
        if (passed) {
            dueAt = now + periodNanos;
        }
        host.wakeBy(dueAt);
        return passed;
    }
}
