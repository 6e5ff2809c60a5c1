package dev.orca.cad;

import java.util.ArrayDeque;

/** The leader's queue of one server's unanswered {@link Question}s. */
final class Questions {
    /** Past this, a new question absorbs the newest waiting one, which only delays that one's answer. */
    private static final int LIMIT = 1024;

    /** A barrier needs a quorum to echo a stamp above {@code afterStamp}, and {@code zxid} to be durable. */
    private record Waiting(long ticket, boolean barrier, long afterStamp, long zxid) {}

    private final ArrayDeque<Waiting> waiting = new ArrayDeque<>();
    private long asked;
    private long answered;

    /** Returns false for a question that was asked before. */
    boolean add(Question question, long lastStamp, long lastProposed) {
        if (question.ticket() <= asked) {
            return false;
        }
        asked = question.ticket();
        boolean barrier = question.barrier();
        if (waiting.size() >= LIMIT) {
            barrier |= waiting.removeLast().barrier();
        }
        waiting.add(new Waiting(asked, barrier, lastStamp, lastProposed));
        return true;
    }

    void answer(boolean leased, long confirmedStamp, long durable) {
        for (Waiting next = waiting.peek(); next != null; next = waiting.peek()) {
            boolean ready = next.barrier() ? confirmedStamp > next.afterStamp() && durable >= next.zxid() : leased;
            if (!ready) {
                return;
            }
            answered = waiting.remove().ticket();
        }
    }

    boolean anyWaiting() {
        return !waiting.isEmpty();
    }

    long answered() {
        return answered;
    }
}
