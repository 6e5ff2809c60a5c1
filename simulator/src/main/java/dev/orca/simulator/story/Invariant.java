package dev.orca.simulator.story;

/**
 * What must hold. A transaction is <em>promised</em> once a client has been told that it is safe, by an acknowledgement
 * or a read; and <em>revealed</em> if the mode also promises that no later read is older.
 */
public enum Invariant {
    ONE_LEADER_PER_EPOCH,
    NO_PROMISE_LOST,
    ENOUGH_COPIES,
    WITNESS_HOLDS_THE_REST,
    LEASE_HOLDER_IS_CURRENT,
    NO_STALE_READ,
    SYNC_CATCHES_UP,
    INDEXES_IN_ORDER,
    REPLIES_MATCH_MODEL,
    CURSOR_HIDES_VALUES,
    EQUAL_TREES,
    SESSION_ORDER,
    SESSION_PREFIX,
    LIVE_SESSION_KEPT,
    ONE_LOCK_HOLDER,
    NO_LOST_WATCH,
    NO_HISTORY_DESTROYED,
    KILL_LEAVES_INTACT,
    SOUND_DISK_IS_WHOLE,
    MEMBERS_ONLY,
    BOUNDED_MEMORY,
    NO_EXCEPTION,
    PROGRESS,
    PROMPT_REPLIES
}
