package dev.orca.cad;

/**
 * How long the leases of this server's earlier leaders may last. Each rests on heartbeats that this server answered,
 * so it is forgotten one removal time after the last of them, and a lowered setting takes effect. Safe for any thread.
 */
public final class EarlierLeases {
    private long presentRemoval;
    private long earlierRemoval;
    private long earlierOverAt;

    /** The server is about to follow a leader that uses this removal time. */
    public synchronized void following(long removalNanos) {
        presentRemoval = removalNanos;
    }

    /** The server answers that leader no more. */
    public synchronized void left(long now) {
        earlierRemoval = removalNanos(now);
        earlierOverAt = Math.max(earlierOverAt, now + presentRemoval);
        presentRemoval = 0;
    }

    /** The longest removal time that a new leader must allow for, or zero. */
    public synchronized long removalNanos(long now) {
        return Math.max(presentRemoval, now < earlierOverAt ? earlierRemoval : 0);
    }
}
