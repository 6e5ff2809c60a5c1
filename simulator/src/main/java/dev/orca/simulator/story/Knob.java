package dev.orca.simulator.story;

/** A setting that stays fixed during a schedule, with its plainest value and the form of any other. */
public enum Knob {
    /** Voters and observers. */
    SERVERS("3", "[1-9]"),
    VOTERS("3", "[1-9]"),
    MODE("linearizable", Argument.MODE.form()),
    /** The servers that start in {@code stock} instead. */
    STOCK("none", "none|[1-9](,[1-9])*"),
    /** The servers that run {@code stock}, and speak only ZooKeeper's protocol. */
    ZOOKEEPER("none", "none|[1-9](,[1-9])*"),
    WITNESSES("none", "none|[1-9](,[1-9])*"),
    RESERVE_KB("1048576"),
    CLIENTS("3", "[1-9]"),
    /** With more than one client loop, the core has a loop of its own. */
    LOOPS("1", "[1-4]"),
    LEASE_MS("200", "[2-9]\\d\\d"),
    /** The longest that a healthy link, a healthy fsync and the wake of a loop take while faults go on. */
    LINK_MICROS("200"),
    DISK_MICROS("500"),
    WAKE_MICROS("1"),
    /** May be longer than the schedule, so that no background flush hides a missing demand. */
    FLUSH_MS("10"),
    TICK_MS("200"),
    SYNC_LIMIT("2"),
    SESSION_MS("4000"),
    SNAP_COUNT("1000"),
    SCRUB_MS("3600000"),
    BACKLOG_KB("65536"),
    SOCKET_BYTES("65536"),
    OUTSTANDING_LIMIT("1000"),
    RECONFIG("no", "yes|no"),
    /** Server 1 counts double, and the last voter for nothing. */
    WEIGHTS("no", "yes|no"),
    RUN_DIR("yes", "yes|no"),
    GZIP("no", "yes|no"),
    /** Clocks run at rates from 0.9 to 1.12, which is just inside the margin of removal over lease. */
    DRIFT("no", "yes|no"),
    /** A client that learns of a change has others read it at once. */
    GOSSIP("no", "yes|no"),
    /** When the faults end. */
    UNTIL_MS("1000", "[1-9]\\d{0,5}");

    private final String plain;
    private final String form;

    Knob(String plain) {
        this(plain, "[1-9]\\d{0,7}");
    }

    Knob(String plain, String form) {
        this.plain = plain;
        this.form = form;
    }

    String plain() {
        return plain;
    }

    String form() {
        return form;
    }
}
