package dev.orca.server.follow;

import dev.orca.cad.ReadGate;
import dev.orca.cad.ReadGate.Wait;
import java.io.IOException;
import java.util.ArrayDeque;
import org.apache.zookeeper.server.Request;

/**
 * Keeps an observer master's answers in their place among the commits. A ZooKeeper observer matches both to one queue
 * of its requests, so an answer must follow the writes that were relayed before it, and precede those after it.
 * Guarded by the engine.
 */
final class ObserverRelay {
    /** Sends an observer the answer to a sync or to a resumed session. */
    interface Answer {
        void send() throws IOException;
    }

    /** @param place how many writes were relayed before it */
    private record Barrier(long place, Wait until, Answer answer) {}

    private record Write(long session, int cxid) {}

    private final ReadGate gate;

    // Both are bounded by the observers' connections and their globalOutstandingLimit.
    private final ArrayDeque<Barrier> barriers = new ArrayDeque<>();
    private final ArrayDeque<Write> uncommitted = new ArrayDeque<>();

    private long writesCommitted;

    ObserverRelay(ReadGate gate) {
        this.gate = gate;
    }

    void forwarding(Request write) {
        uncommitted.add(new Write(write.sessionId, write.cxid));
    }

    void afterBarrier(Answer answer) {
        barriers.add(new Barrier(writesCommitted + uncommitted.size(), gate.admitBarrier(), answer));
    }

    /** Call it before the observers hear of a commit. That of a later write is as good as the barrier itself. */
    void committing(Request transaction) throws IOException {
        Write next = uncommitted.peek();
        if (next != null && next.session() == transaction.sessionId && next.cxid() == transaction.cxid) {
            while (isDue()) {
                barriers.remove().answer().send();
            }
            uncommitted.remove();
            writesCommitted++;
        }
    }

    void answerReady() throws IOException {
        while (isDue() && gate.ready(barriers.element().until())) {
            barriers.remove().answer().send();
        }
    }

    private boolean isDue() {
        return !barriers.isEmpty() && barriers.element().place() <= writesCommitted;
    }
}
