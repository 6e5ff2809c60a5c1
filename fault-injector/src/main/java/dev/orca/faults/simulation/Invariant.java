package dev.orca.faults.simulation;

/**
 * What must hold. An entry is <em>promised</em> once a client has been told that it is safe, by an acknowledgement or a
 * read; and <em>revealed</em> if the mode also promises that no later read is older.
 */
enum Invariant {
    /** No two leaders establish the same epoch. */
    ONE_LEADER_PER_EPOCH,
    /** All promised entries lie on one history, and the newest leader has it. */
    NO_PROMISE_LOST,
    /** A promised entry is on a quorum's disks, or a fast quorum has it on disk or would own up to its loss. */
    ENOUGH_COPIES,
    /** A server whose lease runs has received all that was revealed. */
    LEASE_HOLDER_IS_CURRENT,
    /** An active-set read shows all that was revealed before it began. */
    NO_STALE_READ,
    /** After a sync, the server has applied all that was promised before it began. */
    SYNC_CATCHES_UP,
    /** The durable index never passes the commit index, nor that the log, and neither goes back. */
    INDEXES_IN_ORDER,
    /** Only a power cut makes a server recovering. */
    KILL_LEAVES_INTACT,
    /** No state machine throws. */
    NO_EXCEPTION,
    /** Once faults stop, all servers serve in one epoch, with their leases and their mode in force. */
    PROGRESS,
    /** In a healthy ensemble, no request waits for a heartbeat or a background flush. */
    PROMPT_REPLIES;

    /** Ends a schedule. */
    static final class Violation extends RuntimeException {
        private static final long serialVersionUID = 1;

        final Invariant invariant;

        Violation(Invariant invariant, String detail) {
            super(detail);
            this.invariant = invariant;
        }
    }

    Violation violated(String detail) {
        return new Violation(this, detail);
    }
}
