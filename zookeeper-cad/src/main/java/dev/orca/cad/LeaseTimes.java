package dev.orca.cad;

import java.time.Duration;

/**
 * The timing of leases. Reads are safe while clock rates differ by less than the ratio of removal to lease.
 *
 * @param heartbeat how often the leader asks every server for its progress
 * @param lease the longest that a server may read on its own after asking for a lease
 * @param removal how long the leader waits for the holder of a whole lease
 */
public record LeaseTimes(Duration heartbeat, Duration lease, Duration removal) {
    private static final int MIN_HEARTBEATS_PER_LEASE = 4;

    public static final LeaseTimes DEFAULT =
            new LeaseTimes(Duration.ofMillis(50), Duration.ofMillis(200), Duration.ofMillis(250));

    public LeaseTimes {
        if (heartbeat.isNegative() || heartbeat.isZero()) {
            throw new IllegalArgumentException("the heartbeat must be above zero");
        }
        if (lease.compareTo(heartbeat.multipliedBy(MIN_HEARTBEATS_PER_LEASE)) < 0) {
            throw new IllegalArgumentException("the lease must last at least four heartbeats");
        }
        if (removal.compareTo(lease) <= 0) {
            throw new IllegalArgumentException("the removal time must be longer than the lease");
        }
    }

    /** The default lease, or the shortest that the heartbeat allows if that is longer. */
    public static Duration leaseFor(Duration heartbeat) {
        Duration shortest = heartbeat.multipliedBy(MIN_HEARTBEATS_PER_LEASE);
        return shortest.compareTo(DEFAULT.lease) > 0 ? shortest : DEFAULT.lease;
    }

    /** The removal time that gives the lease the default margin, rounded up to a millisecond. */
    public static Duration removalFor(Duration lease) {
        return Duration.ofMillis(DEFAULT.withMargin(lease.toMillis()));
    }

    /** How long to wait until a grant of this length is surely over, in the same unit. */
    long withMargin(long length) {
        return (long) Math.ceil(length * ((double) removal.toNanos() / lease.toNanos()));
    }

    /** A member whose log lacks a proposal for this long is holding writes up. */
    long lateAfterNanos() {
        return lease.toNanos() / 4;
    }
}
