package dev.orca.server.request;

import dev.orca.cad.ReadGate;
import dev.orca.server.engine.Engine;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;

/**
 * Tells each {@link Outbox} what a message reveals, and wakes it when that is durable. ZooKeeper's code produces the
 * messages, so what they reveal is known only from what the engine is doing at that moment.
 */
public final class OutputGate {
    private final Engine engine;
    private final ReadGate gate;
    // Guarded by the engine.
    private final Set<Outbox> holding = Collections.newSetFromMap(new IdentityHashMap<>());
    private long replyReveals;

    private volatile long durable;

    public OutputGate(Engine engine, ReadGate gate) {
        this.engine = engine;
        this.gate = gate;
    }

    /** Applies to every reply until the next call. */
    void repliesReveal(long zxid) {
        replyReveals = zxid;
    }

    /** The zxid that must be durable before the message now being produced for this outbox may leave. */
    long holdFor(Outbox outbox, boolean event) {
        if (!engine.heldByThisThread()) {
            // Replies to handshakes show no state. Events come from the log's tail being replayed as a role ends.
            return event && gate.gated() ? Long.MAX_VALUE : 0;
        }
        long zxid = event && gate.gated() ? gate.applied() : replyReveals;
        if (zxid <= gate.durable()) {
            return 0;
        }
        holding.add(outbox);
        gate.demand(zxid);
        engine.wake();
        return zxid;
    }

    long durable() {
        return durable;
    }

    /** Call it under the engine's lock, after the durable index has moved. */
    public void release() {
        if (gate.durable() > durable) {
            durable = gate.durable();
            if (!holding.isEmpty()) {
                holding.removeIf(outbox -> outbox.durableThrough(durable));
            }
        }
    }
}
