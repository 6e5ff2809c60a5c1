package dev.orca.server.follow;

import dev.orca.cad.ReadGate;
import dev.orca.cad.ReadGate.Wait;
import dev.orca.server.engine.Engine;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.server.Request;

/**
 * Keeps an observer master's answers in their place among the commits. A ZooKeeper observer matches both to one queue
 * of its requests, so an answer must follow the writes that were relayed before it, and precede those after it.
 *
 * <p>It also tells apart the servers that the leader takes for one: the master and its observers.
 *
 * <p>Guarded by the engine.
 */
final class ObserverRelay {

    /** @param place how many writes were relayed before it */
    private record Barrier(long place, Wait until, Engine.Step answer) {}

    private record Write(long session, int cxid) {}

    private final ReadGate gate;

    // Both are bounded by the observers' connections and their globalOutstandingLimit.
    private final ArrayDeque<Barrier> barriers = new ArrayDeque<>();
    private final ArrayDeque<Write> uncommitted = new ArrayDeque<>();

    /** Where each live session that has resumed through this master did so last. */
    private final Map<Long, Object> owners = new HashMap<>();

    private long writesCommitted;

    ObserverRelay(ReadGate gate) {
        this.gate = gate;
    }

    /** @param owner what that server's requests name as their owner */
    void resuming(long session, Object owner) {
        owners.put(session, owner);
    }

    void expired(long session) {
        owners.remove(session);
    }

    boolean hasMoved(Request write) {
        Object owner = owners.isEmpty() ? null : owners.get(write.sessionId);
        return owner != null && write.getOwner() != null && !owner.equals(write.getOwner());
    }

    void forwarding(Request write) {
        uncommitted.add(new Write(write.sessionId, write.cxid));
    }

    /** @param answer sends an observer the answer to a sync or to a resumed session */
    void afterBarrier(Engine.Step answer) {
        barriers.add(new Barrier(writesCommitted + uncommitted.size(), gate.admitBarrier(), answer));
    }

    /** Call it before the observers hear of a commit. That of a later write is as good as the barrier itself. */
    void committing(Request transaction) throws IOException {
        if (transaction.type == OpCode.closeSession) {
            expired(transaction.sessionId);
        }
        Write next = uncommitted.peek();
        if (next != null && next.session() == transaction.sessionId && next.cxid() == transaction.cxid) {
            while (isDue()) {
                barriers.remove().answer().run();
            }
            uncommitted.remove();
            writesCommitted++;
        }
    }

    void answerReady() throws IOException {
        while (isDue() && gate.ready(barriers.element().until())) {
            barriers.remove().answer().run();
        }
    }

    private boolean isDue() {
        return !barriers.isEmpty() && barriers.element().place() <= writesCommitted;
    }
}
