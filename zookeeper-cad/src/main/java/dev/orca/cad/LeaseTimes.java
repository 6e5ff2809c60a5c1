package dev.orca.cad;

import java.time.Duration;

/**
 * The timing of leases. Reads are safe while clock rates differ by less than the ratio of removal to lease.
 *
 * @param heartbeat how often the leader asks every server for its progress
 * @param lease the longest that a server may read on its own after asking for a lease
 * @param removal how long after its last grant the leader still waits for a member
 */
public record LeaseTimes(Duration heartbeat, Duration lease, Duration removal) {
    public static final LeaseTimes DEFAULT =
            new LeaseTimes(Duration.ofMillis(50), Duration.ofMillis(400), Duration.ofMillis(500));

    public LeaseTimes {
        if (heartbeat.isNegative() || heartbeat.isZero()) {
            throw new IllegalArgumentException("the heartbeat must be above zero");
        }
        if (lease.compareTo(heartbeat.multipliedBy(4)) < 0) {
            throw new IllegalArgumentException("the lease must last at least four heartbeats");
        }
        if (removal.compareTo(lease) <= 0) {
            throw new IllegalArgumentException("the removal time must be longer than the lease");
        }
    }
}
