package dev.orca.faults.check;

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
    AVAILABILITY;

    /** The weak baselines promise little, and are held to what ZooKeeper promises: that shows their price. */
    public static Set<Check> promisedBy(Target target) {
        Set<Check> checks = EnumSet.of(DURABILITY, FIFO, WATCHES, LOCKS, TREES, AVAILABILITY);
        if (target.promisesMonotonicReads()) {
            checks.add(MONOTONIC);
        }
        if (target.promisesLinearizability()) {
            checks.add(LINEARIZABLE);
        }
        return checks;
    }

    public Finding judge(History history) {
        Target target = Target.parse(history.header().mode());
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
            case MONOTONIC -> MonotonicChecker.check(history);
            case LINEARIZABLE -> LinearizabilityChecker.check(history);
            case FIFO -> FifoChecker.check(history);
            case WATCHES -> WatchChecker.check(history);
            case LOCKS -> LockChecker.check(history);
            case TREES -> TreeChecker.check(history);
            case AVAILABILITY -> AvailabilityChecker.check(history, target);
        };
    }
}
