package dev.orca.cad;

import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** The leader's queue of one server's unanswered {@link Question}s. */
final class Questions {
    /** Past this, a new question absorbs the newest waiting one, which only delays that one's answer. */
    private static final int LIMIT = 1024;

    /** It is confirmed once a quorum has echoed a stamp above {@code afterStamp}, and {@code zxid} is durable. */
    record Waiting(long ticket, boolean barrier, long afterStamp, long zxid) {}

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
            boolean confirmed = confirmedStamp > next.afterStamp() && durable >= next.zxid();
            if (!confirmed && (next.barrier() || !leased)) {
                return;
            }
            answered = waiting.remove().ticket();
        }
    }

    @Nullable
    Waiting newestWaiting() {
        return waiting.peekLast();
    }

    long answered() {
        return answered;
    }
}
