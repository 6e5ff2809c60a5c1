package dev.orca.cad;

import java.util.HashSet;
import java.util.Set;

/**
 * How long a new leader must wait for the leases of earlier leaders to run out.
 *
 * <p>Each of those leases rests on a heartbeat that a quorum answered. That quorum overlaps the new epoch's, so the
 * heartbeat was sent before the last member of the epoch's quorum left its earlier leader, and one removal time after
 * that all are over. The wait is needless once every voter is known to have let go.
 */
public final class QuietPeriod {
    private final Set<Long> mayHoldLease;
    private final long configChangedAt;
    private long lastAnswerAt;
    private long removalNanos;

    /**
     * @param configChangedAt when the leader last saw the voters change: a former voter may hold a lease from then
     * @param leftRoleAt when the leader itself last led or followed
     */
    public QuietPeriod(Set<Long> voters, long configChangedAt, long leftRoleAt) {
        this.mayHoldLease = new HashSet<>(voters);
        this.configChangedAt = configChangedAt;
        this.lastAnswerAt = leftRoleAt;
    }

    /** Needed for each member of the epoch's quorum: it has answered no leader after this time. */
    public void leftRoleAt(long time) {
        lastAnswerAt = Math.max(lastAnswerAt, time);
    }

    /** Some server uses leases with this removal time. Until this is called, there is nothing to wait for. */
    public void leasesInUse(long removal) {
        removalNanos = Math.max(removalNanos, removal);
    }

    /** A voter has joined this leader, or said farewell as the leader of the previous epoch. */
    public void letGo(long server) {
        mayHoldLease.remove(server);
    }

    public long end(long epochQuorumAt) {
        long lastGrantAt = mayHoldLease.isEmpty() ? configChangedAt : Math.max(configChangedAt, lastAnswerAt);
        return Math.min(lastGrantAt, epochQuorumAt) + removalNanos;
    }
}
