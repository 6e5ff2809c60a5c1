package dev.orca.simulator.story;

/** What a step does: first the faults, whose subject is servers, and then what clients do. */
public enum Action {
    STOP(Argument.DURATION),
    KILL(Argument.DURATION),
    CUT_POWER(Argument.DURATION),
    /** At one of the server's next file calls, so in the middle of whatever it is writing. */
    KILL_IN_WRITE(Argument.DURATION),
    CUT_POWER_IN_WRITE(Argument.DURATION),
    /** One of the next file calls fails. If it is an fsync, the kernel drops the pages. */
    FAIL_WRITE(Argument.NONE),
    FILL_DISK(Argument.DURATION),
    STALL_DISK(Argument.DURATION),
    PAUSE(Argument.DURATION),
    /** A pause during which the monotonic clock stands still. */
    SUSPEND(Argument.DURATION),
    STALL_LOOP(Argument.DURATION),
    SET_CLOCK(Argument.OFFSET),
    /** From all other servers. Clients still reach them. */
    ISOLATE(Argument.DURATION),
    /** The same, for what they send. */
    MUTE(Argument.DURATION),
    /** One end of a learner's connection sees a reset, and the other a socket that still looks open. */
    BREAK_LINK(Argument.NONE),
    SLOW_LINKS(Argument.DURATION),
    /** The subject is the new voters. */
    RECONFIGURE(Argument.NONE),
    RESTART(Argument.MODE),
    /** The subject is the successor. */
    HAND_OVER(Argument.NONE),
    PURGE(Argument.NONE),
    DAMAGE(Argument.FILE),
    SPOIL_MEMORY(Argument.NONE),
    WIPE(Argument.DURATION),
    LOSE_SIDE_FILES(Argument.NONE),
    /** Copies the volume now, and puts the copy back after that time. */
    ROLL_BACK(Argument.DURATION),
    /** A server that is in no configuration asks for log records. */
    PRY(Argument.NONE),

    GET(Argument.PATH),
    EXISTS(Argument.PATH),
    LIST(Argument.PATH),
    GET_ACL(Argument.PATH),
    COUNT(Argument.PATH),
    MULTI_READ(Argument.PATH),
    SYNC(Argument.NONE),
    WATCH(Argument.PATH),
    WATCH_CHILDREN(Argument.PATH),
    CREATE(Argument.PATH),
    CREATE_EPHEMERAL(Argument.PATH),
    CREATE_SEQUENTIAL(Argument.PATH),
    CREATE_CONTAINER(Argument.PATH),
    SET(Argument.PATH),
    SET_LARGE(Argument.PATH),
    COMPARE_AND_SET(Argument.PATH),
    DELETE(Argument.PATH),
    SET_ACL(Argument.PATH),
    MULTI(Argument.PATH),
    CREATE_JSON(Argument.JSON),
    SET_JSON(Argument.JSON),
    /** From all other clients. */
    HIDE(Argument.PATH),
    /** Of the children of {@link Searches#PARENT}. The client follows the cursors. */
    QUERY(Argument.TERMS),
    WATCH_QUERY(Argument.TERMS),
    /** Replaces any index of that field. */
    DECLARE_INDEX(Argument.INDEX),
    FLOOD_WRITES(Argument.COUNT),
    FLOOD_READS(Argument.COUNT),
    /** Takes the one lock, and holds it for that long. */
    LOCK(Argument.DURATION),
    /** Hangs up, whatever is in flight, and goes to another server. */
    MOVE(Argument.NONE),
    /** Falls silent without closing its socket. */
    VANISH(Argument.DURATION),
    CLOSE(Argument.NONE),
    READ_SLOWLY(Argument.DURATION);

    private final Argument argument;

    Action(Argument argument) {
        this.argument = argument;
    }

    public Argument argument() {
        return argument;
    }

    public boolean isFault() {
        return compareTo(GET) < 0;
    }
}
