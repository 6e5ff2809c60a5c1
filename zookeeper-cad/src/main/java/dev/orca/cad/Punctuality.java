package dev.orca.cad;

/**
 * Whether a follower keeps delaying commits, and so forfeits its lease. It is late when it lacks a proposal for a quarter
 * of a lease after a quorum has it. That is watched with or without a lease, so a laggard need not be let in to be tried.
 */
final class Punctuality {
    private static final int TOLERATED_DELAYS = 2;
    private static final int BACK_OFF_LEASES = 5;

    private final long lateAfterNanos;
    private final long backOffNanos;

    private long owed;
    private long owedForNanos;
    private int delays;
    private long lastLateAt;

    Punctuality(long leaseNanos) {
        this.lateAfterNanos = leaseNanos / 4;
        this.backOffNanos = leaseNanos * BACK_OFF_LEASES;
    }

    /** @param elapsedNanos since the last call, less any time for which the leader itself stood still */
    void observe(long received, long receivedByQuorum, long elapsedNanos, long now) {
        if (now - lastLateAt >= backOffNanos) {
            delays = 0;
        }
        if (received >= owed) {
            owed = receivedByQuorum;
            owedForNanos = 0;
            return;
        }
        boolean wasLate = owedForNanos >= lateAfterNanos;
        // One gap is never enough, however long the heartbeat: it may be the leader's own pause.
        owedForNanos += Math.min(elapsedNanos, lateAfterNanos / 2);
        if (owedForNanos >= lateAfterNanos) {
            delays += wasLate ? 0 : 1;
            lastLateAt = now;
        }
    }

    boolean deservesLease() {
        return delays <= TOLERATED_DELAYS;
    }
}
