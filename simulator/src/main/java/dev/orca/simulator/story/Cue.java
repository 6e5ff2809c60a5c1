package dev.orca.simulator.story;

/** The moment that a step waits for. Faults at random times would seldom fall in the few milliseconds that one lasts. */
public enum Cue {
    NOW,
    /** A leader has established its epoch. */
    EPOCH,
    /** A learner has been told how it will sync. */
    SYNC,
    PROPOSAL,
    RECONFIG,
    /** A client has been promised something new. */
    PROMISE,
    /** A server has begun to set its marker, or has cleared it. */
    MARKER,
    /** A server has lost its role. */
    ROLE_END,
    SNAPSHOT,
    /** A server has found damage. */
    FENCE,
    /** A would-be leader is about to borrow from a witness. */
    LOAN
}
