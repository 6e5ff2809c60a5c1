package dev.orca.core.follow;

import dev.orca.cad.ReadGate;
import dev.orca.core.Proposal;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Keeps an observer master's answers in their place among the commits. A ZooKeeper observer matches both to one queue
 * of its requests, so an answer must follow the writes that were relayed before it, and precede those after it.
 *
 * <p>It also tells apart the servers that the leader takes for one: the master and its observers.
 */
final class ObserverRelay {
    /**
     * @param place how many writes were relayed before it
     * @param until its zxid must be durable too
     */
    private record Barrier(long place, ReadGate.Wait until, Runnable answer) {}

    private record Relayed(long session, int xid) {}

    private final ReadGate gate;

    // Both are bounded by the observers' connections and their globalOutstandingLimit.
    private final ArrayDeque<Barrier> barriers = new ArrayDeque<>();
    private final ArrayDeque<Relayed> uncommitted = new ArrayDeque<>();

    /** Where each live session that has resumed through this master did so last: at an observer, or else here. */
    private final Map<Long, Optional<Object>> owners = new HashMap<>();

    private long writesCommitted;

    ObserverRelay(ReadGate gate) {
        this.gate = gate;
    }

    void resuming(long session, Optional<Object> observer) {
        owners.put(session, observer);
    }

    void expired(long session) {
        owners.remove(session);
    }

    boolean hasMoved(long session, Optional<Object> from) {
        return !owners.isEmpty() && !owners.getOrDefault(session, from).equals(from);
    }

    void forwarding(long session, int xid) {
        uncommitted.add(new Relayed(session, xid));
    }

    /** @param answer sends an observer the answer to a sync or to a resumed session */
    void afterBarrier(Runnable answer) {
        barriers.add(new Barrier(writesCommitted + uncommitted.size(), gate.admitBarrier(), answer));
    }

    /**
     * Vouches for a read, under this server's lease. Nothing that it has not received can have been revealed anywhere, so
     * the observer is up to date once it has been sent all that. The leader is not asked.
     */
    void afterReceived(long zxid, Runnable answer) {
        gate.demand(zxid);
        barriers.add(new Barrier(writesCommitted + uncommitted.size(), new ReadGate.Wait(0, zxid), answer));
    }

    /** Call it before the observers hear of a commit. That of a later write is as good as the barrier itself. */
    void committing(Proposal proposal) {
        if (proposal.closesSession()) {
            expired(proposal.session());
        }
        Relayed next = uncommitted.peek();
        if (next != null && next.session() == proposal.session() && next.xid() == proposal.tag()) {
            while (isDue()) {
                barriers.remove().answer().run();
            }
            uncommitted.remove();
            writesCommitted++;
        }
    }

    void answerReady() {
        while (isDue() && isOver(barriers.element().until())) {
            barriers.remove().answer().run();
        }
    }

    private boolean isOver(ReadGate.Wait wait) {
        return gate.ready(wait) && gate.durable() >= wait.zxid();
    }

    private boolean isDue() {
        return !barriers.isEmpty() && barriers.element().place() <= writesCommitted;
    }
}
