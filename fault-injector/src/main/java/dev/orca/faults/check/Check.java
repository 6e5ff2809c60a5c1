package dev.orca.faults.check;

import dev.orca.cad.Mode;
import dev.orca.faults.Target;
import dev.orca.faults.history.Event;
import dev.orca.faults.history.History;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** The promises that can be checked. */
public enum Check {
    DURABILITY,
    MONOTONIC,
    LINEARIZABLE,
    FIFO,
    WATCHES,
    LOCKS,
    TREES,
    AVAILABILITY,
    RECIPES,
    MOVES,
    SESSION_PREFIX,
    SNAPSHOTS,
    SYNC,
    QUERIES;

    /**
     * The weak baselines promise little, and are held to what {@code stock} promises: that shows their price. Where any
     * server runs ZooKeeper, its clients get only ZooKeeper's promises.
     */
    public static Set<Check> promisedBy(History.Header run) {
        Target target = heldTo(run);
        boolean mixed = !run.upstream().isEmpty();
        Set<Check> checks = EnumSet.of(DURABILITY, FIFO, WATCHES, LOCKS, TREES, AVAILABILITY);
        if (target.promisesMonotonicReads()) {
            checks.add(MONOTONIC);
        }
        if (target.promisesLinearizability()) {
            checks.add(LINEARIZABLE);
        }
        if (!target.upstream() && !mixed) {
            checks.addAll(List.of(RECIPES, MOVES, SESSION_PREFIX, SNAPSHOTS, QUERIES));
        }
        if (!target.upstream() && (mixed || !target.promisesMonotonicReads())) {
            checks.add(SYNC);
        }
        return checks;
    }

    /** The progress that a healed ensemble has yet to show. What is still owed when the sequence ends is a violation. */
    public List<Violation> owed(History history) {
        return switch (this) {
            case RECIPES -> RecipeChecker.owed(history);
            case SESSION_PREFIX -> PrefixChecker.owed(history);
            case SYNC -> SyncChecker.owed(history);
            default -> List.of();
        };
    }

    public Finding judge(History history) {
        Target target = heldTo(history.header());
        List<Event> consents = history.events(Event.Type.LOSS_ACCEPTED);
        if (this == TREES || this == AVAILABILITY || consents.isEmpty()) {
            return apply(history, target);
        }
        // Accepting the loss ends the promises, but excuses nothing that came before.
        long consentMicros = consents.get(0).atMicros();
        History before = new History(
                history.header(), history.operations(operation -> operation.endMicros() < consentMicros), List.of());
        Finding finding = apply(before, target);
        return finding.verdict() == Verdict.INCONCLUSIVE
                ? Finding.waited("the ensemble waited for an operator rather than lose writes silently")
                : finding;
    }

    private Finding apply(History history, Target target) {
        return switch (this) {
            case DURABILITY -> DurabilityChecker.check(history, target);
            case MONOTONIC -> MonotonicChecker.check(withoutUpstreamReads(history));
            case LINEARIZABLE -> LinearizabilityChecker.check(withoutUpstreamReads(history));
            case FIFO -> FifoChecker.check(history);
            case WATCHES -> WatchChecker.check(history);
            case LOCKS -> LockChecker.check(history);
            case TREES -> TreeChecker.check(history);
            case AVAILABILITY -> AvailabilityChecker.check(history, target);
            case RECIPES -> RecipeChecker.check(history, target);
            case MOVES -> MoveChecker.check(history);
            case SESSION_PREFIX -> PrefixChecker.check(history);
            case SNAPSHOTS -> SnapshotChecker.check(history, target);
            case SYNC -> SyncChecker.check(history, target);
            case QUERIES -> QueryChecker.check(history, target);
        };
    }

    /** A mode is in force only while every voter runs it. */
    private static Target heldTo(History.Header run) {
        return run.hasUpstreamVoter() ? Target.of(Mode.STOCK) : Target.parse(run.mode());
    }

    /** ZooKeeper answers a read from its own tree, whatever the leader's mode. */
    private static History withoutUpstreamReads(History history) {
        return history.only(op ->
                MonotonicChecker.isWrite(op) || !history.header().upstream().contains(op.server()));
    }
}
