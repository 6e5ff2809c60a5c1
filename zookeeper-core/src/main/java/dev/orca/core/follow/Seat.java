package dev.orca.core.follow;

/**
 * Where a learner sits.
 *
 * @param observerMasters the ensemble's observers follow followers, and not the leader
 */
public record Seat(long leader, boolean observer, boolean observerMasters) {
    /** An observer master hides which leader it follows. */
    boolean behindMaster() {
        return observer && observerMasters;
    }

    boolean isMaster() {
        return !observer && observerMasters;
    }
}
