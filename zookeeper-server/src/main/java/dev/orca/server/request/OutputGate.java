package dev.orca.server.request;

import dev.orca.cad.ReadGate;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.function.BooleanSupplier;

/**
 * Tells each {@link Outbox} what a message reveals, and wakes it when that is durable. ZooKeeper's code produces the
 * messages, so what they reveal is known only from what the lane is doing at that moment.
 */
public final class OutputGate {
    private static final int ZXID_AT = Integer.BYTES;

    private final BooleanSupplier onLane;
    private final ReadGate gate;
    // Owned by the lane.
    private final Set<Outbox> holding = Collections.newSetFromMap(new IdentityHashMap<>());
    private long replyReveals;
    private long replyShows;

    private volatile long durable;

    /** @param onLane whether the caller is on the thread of the gate's lane */
    public OutputGate(BooleanSupplier onLane, ReadGate gate) {
        this.onLane = onLane;
        this.gate = gate;
    }

    /** Applies to every reply until the next call. */
    public void repliesReveal(long zxid) {
        replyReveals = zxid;
        replyShows = zxid;
    }

    /** The same for the reply to a write, which may leave before that write is durable. */
    public void repliesAcknowledge(long zxid, boolean onceDurable) {
        replyReveals = onceDurable ? zxid : 0;
        replyShows = zxid;
    }

    /**
     * Corrects the zxid in the header of the reply now being produced. ZooKeeper puts the newest one there. But a client
     * presents it when it reconnects, and expires if it was lost, so it must be either durable or the client's own write.
     *
     * @param told what this returned for the connection's last reply: a client keeps the last zxid, not the highest
     */
    long stamp(ByteBuffer header, long told) {
        if (!onLane.getAsBoolean()
                || !gate.gated()
                || gate.applied() <= gate.durable()
                || header.getLong(ZXID_AT) <= 0) {
            return told;
        }
        long zxid = Math.max(told, Math.max(gate.durable(), replyShows));
        header.putLong(ZXID_AT, zxid);
        return zxid;
    }

    /** The zxid that must be durable before the message now being produced for this outbox may leave. */
    long holdFor(Outbox outbox, boolean event) {
        if (!onLane.getAsBoolean()) {
            // Replies to handshakes show no state. Events come from the log's tail being replayed as a role ends.
            return event && gate.gated() ? Long.MAX_VALUE : 0;
        }
        long zxid = event && gate.gated() ? gate.applied() : replyReveals;
        if (zxid <= gate.durable()) {
            return 0;
        }
        holding.add(outbox);
        gate.demand(zxid);
        return zxid;
    }

    long durable() {
        return durable;
    }

    /** Call it on the lane, after the durable index has moved. */
    public void release() {
        if (gate.durable() > durable) {
            durable = gate.durable();
            if (!holding.isEmpty()) {
                holding.removeIf(outbox -> outbox.durableThrough(durable));
            }
        }
    }
}
