package dev.orca.core.lead;

import dev.orca.cad.Question;
import dev.orca.core.wire.Packet;
import java.util.ArrayDeque;
import java.util.function.Consumer;

/**
 * The answers to syncs and resumed sessions that a ZooKeeper learner waits for. Each must come after the commit of
 * every proposal that was made before it, and before the commit of any later one: the learner matches commits and
 * answers to one queue of its requests, and wedges on any other order.
 */
final class OwedAnswers {
    private record Owed(long ticket, long afterZxid, Packet answer) {}

    /** Bounded by the learner's connections and its {@code globalOutstandingLimit}. */
    private final ArrayDeque<Owed> owed = new ArrayDeque<>();

    private long lastTicket;
    private int verdictsHeld;

    /** A verdict on a session is about to be added, once its turn comes. */
    void holdVerdict() {
        verdictsHeld++;
    }

    boolean holdsVerdict() {
        return verdictsHeld > 0;
    }

    /** Returns the question whose answer releases this one. */
    Question add(Packet answer, long lastProposed) {
        owed.add(new Owed(++lastTicket, lastProposed, answer));
        return new Question(lastTicket, true);
    }

    /** A quorum that has made a later proposal durable has confirmed the leader just as well as the question would. */
    void sendBeforeCommitOf(long zxid, Consumer<Packet> out) {
        while (!owed.isEmpty() && owed.element().afterZxid() < zxid) {
            sendNext(out);
        }
    }

    void sendThrough(long ticket, Consumer<Packet> out) {
        while (!owed.isEmpty() && owed.element().ticket() <= ticket) {
            sendNext(out);
        }
    }

    private void sendNext(Consumer<Packet> out) {
        Packet answer = owed.remove().answer();
        if (answer.type() == Packet.REVALIDATE) {
            verdictsHeld--;
        }
        out.accept(answer);
    }
}
