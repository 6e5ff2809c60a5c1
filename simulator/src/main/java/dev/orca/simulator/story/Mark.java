package dev.orca.simulator.story;

/** A rare turn of events. A campaign counts the schedules that took each, since one that none took was not tested. */
public enum Mark {
    LEADER_CHANGED,
    TWO_LEADERS_AT_ONCE,
    LEAD_HANDED_OVER,
    CONNECTION_CARRIED,
    RECOVERING_SERVER_LED,
    LOSS_ACCEPTED,
    INTACT_AFTER_KILL,
    WRITE_TORN,
    DISK_FAILED,
    SYNCED_BY_DIFF,
    SYNCED_BY_TRUNC,
    SYNCED_BY_SNAP,
    RECONFIG_COMMITTED,
    PROMISED_FROM_MEMORY,
    UNPROMISED_WRITE_LOST,
    READ_HELD,
    MOVED_WITH_WRITE_IN_FLIGHT,
    SESSION_EXPIRED,
    WATCH_FIRED,
    LOCK_WAITED_FOR,
    SOCKET_FULL,
    SERVER_FENCED,
    DAMAGE_REPAIRED,
    HISTORY_REFUSED,
    SERVED_WITH_SOME_BROKEN
}
