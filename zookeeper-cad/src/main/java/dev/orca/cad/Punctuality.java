package dev.orca.cad;

/**
 * Whether a follower delays commits so much that it forfeits its lease. It is late while it lacks a proposal that a
 * quorum has had for a quarter of a lease. Lateness runs up a debt, which time pays off, so one long delay counts as
 * much as many short ones. That is watched with or without a lease, so a laggard need not be let in to be tried.
 */
final class Punctuality {
    /** A follower that is late for more than one part in this many never pays its debt off. */
    private static final int DEBT_PER_LATE_NANO = 16;

    private static final int TOLERATED_DEBT_LEASES = 2;
    private static final int LONGEST_BACK_OFF_LEASES = 5;

    private final long lateAfterNanos;
    private final long toleratedDebtNanos;
    private final long maxDebtNanos;
    private final Arrears arrears = new Arrears();

    private long observedAt;
    /** A clock that stands still while the leader does. */
    private long watchedNanos;

    private long debtNanos;

    Punctuality(LeaseTimes times) {
        long leaseNanos = times.lease().toNanos();
        this.lateAfterNanos = times.lateAfterNanos();
        this.toleratedDebtNanos = leaseNanos * TOLERATED_DEBT_LEASES;
        this.maxDebtNanos = toleratedDebtNanos + leaseNanos * LONGEST_BACK_OFF_LEASES;
    }

    void observe(long received, long receivedByQuorum, long now) {
        long elapsed = now - observedAt;
        observedAt = now;
        // A long gap may be the leader's own pause, during which reports lay unread.
        long watched = Math.min(elapsed, lateAfterNanos / 2);
        watchedNanos += watched;
        long lateNanos = Math.min(watched, arrears.ageNanos(received, receivedByQuorum, watchedNanos) - lateAfterNanos);
        debtNanos = lateNanos > 0
                ? Math.min(maxDebtNanos, debtNanos + lateNanos * DEBT_PER_LATE_NANO)
                : Math.max(0, debtNanos - elapsed);
    }

    boolean deservesLease() {
        return debtNanos <= toleratedDebtNanos;
    }
}
