package dev.orca.simulator.check;

import dev.orca.cad.Mode;

/** One leader's established epoch. After servers have forgotten theirs, two can have one number. */
public final class Reign {
    private final int order;
    private final long epoch;
    private final Mode mode;
    private final Entry base;
    private Entry head;

    Reign(int order, long epoch, Mode mode, Entry base) {
        this.order = order;
        this.epoch = epoch;
        this.mode = mode;
        this.base = base;
        this.head = base;
    }

    public long epoch() {
        return epoch;
    }

    /** As its leader is configured. */
    public Mode mode() {
        return mode;
    }

    /** The newest proposal. */
    public Entry head() {
        return head;
    }

    /** The tree of a server that is in this reign, and has applied that zxid. */
    public Entry at(long zxid) {
        return head.through(zxid);
    }

    Entry base() {
        return base;
    }

    boolean isBefore(Reign other) {
        return order < other.order;
    }

    Entry propose(long zxid, Transition transition) {
        head = new Entry(head, this, zxid, transition);
        return head;
    }
}
