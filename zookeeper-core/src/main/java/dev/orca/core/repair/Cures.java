package dev.orca.core.repair;

import dev.orca.cad.Lineage;
import dev.orca.core.Zxids;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One attempt to heal a fenced server, by the cheapest means that is safe: records, then a peer's snapshot beneath its
 * own log, then a copy of a whole peer. Beside a leader it stops after the records, and leaves the rest to a resync.
 *
 * <p>The owner carries out each step, and reports what a step asks for before it takes the next.
 */
public final class Cures {
    /** With a leader in reach, a snapshot is the better cure for a hole larger than this. */
    private static final long BUDGET_BESIDE_LEADER_BYTES = 64L << 20;

    /** What to do next. */
    public sealed interface Step {}

    public record FillHoles(Refill refill) implements Step {}

    /** Answered by {@link #offered}. */
    public record AskOffers() implements Step {}

    /** Does the server's log prove that this snapshot is of its own history? Answered by {@link #checked}. */
    public record CheckOffer(long server, SnapshotOffer offer) implements Step {}

    public record Borrow(long server, SnapshotOffer offer) implements Step {}

    /** Asks again, so that the peer's position is no older than its snapshot. Answered by {@link #located}. */
    public record Locate(long server, SnapshotOffer offer) implements Step {}

    public record Copy(long server, SnapshotOffer offer, long lastZxid) implements Step {}

    private final Deque<Step> steps = new ArrayDeque<>();

    public Cures(Map<Long, Message.Status> lenders) {
        if (leaderless(lenders)) {
            steps.add(new FillHoles(Refill.unbounded()));
            steps.add(new AskOffers());
        } else {
            steps.add(new FillHoles(new Refill(BUDGET_BESIDE_LEADER_BYTES)));
        }
    }

    /** Leaves out servers with another history, whose records would fit a hole by their zxids alone. */
    public static Map<Long, Message.Status> lenders(Lineage own, Map<Long, Message.Status> statuses) {
        Map<Long, Message.Status> lenders = new TreeMap<>(statuses);
        lenders.values().removeIf(status -> !own.within(status.lineage()).sharesZxids());
        return lenders;
    }

    static boolean leaderless(Map<Long, Message.Status> statuses) {
        return statuses.values().stream().allMatch(Message.Status::looking);
    }

    /**
     * Empty when the attempt is over.
     *
     * @param formerLastZxid the last zxid that the server had before the damage; empty if that is lost too, or it is whole
     */
    public Optional<Step> next(OptionalLong formerLastZxid) {
        Step step = steps.poll();
        return step instanceof AskOffers && formerLastZxid.isEmpty() ? Optional.empty() : Optional.ofNullable(step);
    }

    public void offered(Map<Long, Message.Snapshot> offers) {
        offers.forEach((server, answer) -> steps.add(new CheckOffer(server, answer.offer())));
        offers.forEach((server, answer) -> steps.add(new Locate(server, answer.offer())));
    }

    public void checked(CheckOffer step, boolean fitsBeneathLog) {
        if (fitsBeneathLog) {
            steps.addFirst(new FillHoles(Refill.unbounded()));
            steps.addFirst(new Borrow(step.server(), step.offer()));
        }
    }

    /**
     * A peer that an election would not rank lower has every committed transaction that this server had.
     *
     * @param peer null if it is no lender any more
     */
    public void located(Locate step, Message.@Nullable Status peer, long currentEpoch, OptionalLong formerLastZxid) {
        if (peer == null || formerLastZxid.isEmpty() || !peer.whole() || !peer.looking()) {
            return;
        }
        long former = formerLastZxid.getAsLong();
        long epoch = Math.max(currentEpoch, Zxids.epoch(former));
        if (peer.currentEpoch() > epoch || (peer.currentEpoch() == epoch && peer.lastZxid() >= former)) {
            steps.clear();
            steps.add(new Copy(step.server(), step.offer(), peer.lastZxid()));
            steps.add(new FillHoles(Refill.unbounded()));
        }
    }
}
