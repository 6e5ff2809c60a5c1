package dev.orca.faults.check;

import dev.orca.faults.Target;
import dev.orca.faults.history.Event;
import dev.orca.faults.history.History;
import dev.orca.faults.history.Keys;
import dev.orca.faults.history.Operation;
import dev.orca.faults.history.Operation.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Curator's locks and latches have one holder at a time, its queue hands each item out once, and after healing each of
 * them works again. Exclusion alone would pass a lock that is stuck for good.
 */
final class RecipeChecker {
    private static final int NEEDED_USES = 5;

    /** A crash is recorded at its start, and the servers may answer for a little longer. */
    private static final long CRASH_MICROS = 1_000_000;

    private RecipeChecker() {}

    static Finding check(History whole, Target target) {
        History history = recipes(whole);
        List<Violation> violations = new ArrayList<>();
        int holds = LockChecker.examine(history, violations);
        checkTakes(history, target, violations);
        checkLoss(history, violations);
        violations.addAll(owed(history));
        int takes = history.successful(Kind.TAKE).size();
        return Finding.of(violations, holds + takes, NEEDED_USES, "holds and items");
    }

    static List<Violation> owed(History history) {
        List<Violation> violations = new ArrayList<>();
        history.healed()
                .ifPresent(healed -> recipes(history).byKey(op -> true).forEach((key, uses) -> {
                    List<Operation> since = uses.stream()
                            .filter(op -> op.startMicros() > healed.atMicros())
                            .toList();
                    if (!showsProgress(since, uses)) {
                        violations.add(Violation.of(
                                key + " is stuck: nobody got it after healing", uses.get(uses.size() - 1)));
                    }
                }));
        return violations;
    }

    private static boolean showsProgress(List<Operation> sinceHealing, List<Operation> all) {
        Set<Long> offered = values(sinceHealing, op -> op.kind() == Kind.OFFER);
        return sinceHealing.stream().anyMatch(op -> op.ok() && op.kind() == Kind.LOCK)
                || !Collections.disjoint(offered, values(all, op -> op.ok() && op.kind() == Kind.TAKE));
    }

    private static void checkTakes(History history, Target target, List<Violation> violations) {
        Map<Long, Operation> offers = new HashMap<>();
        history.operations(op -> op.kind() == Kind.OFFER).forEach(offer -> offers.put(offer.value(), offer));
        Map<Long, Operation> takes = new HashMap<>();
        for (Operation take : history.successful(Kind.TAKE)) {
            Operation offer = offers.get(take.value());
            Operation earlier = takes.put(take.value(), take);
            if (offer == null) {
                violations.add(Violation.of("an item was taken that nobody offered", take));
            } else if (earlier != null && offer.ok() && !mayBeUndone(history, target, earlier, take)) {
                violations.add(Violation.of("an item was taken twice", offer, earlier, take));
            }
        }
    }

    /** Taking is a plain delete, which a mode that acknowledges early may lose in a failure. */
    private static boolean mayBeUndone(History history, Target target, Operation first, Operation second) {
        return target.mayLoseUnreadWrites()
                && history.events().stream()
                        .filter(event -> event.type() != Event.Type.STEP && event.type() != Event.Type.MODE)
                        .anyMatch(event -> event.atMicros() > first.startMicros() - CRASH_MICROS
                                && event.atMicros() < second.endMicros());
    }

    /** Items leave in order, so one is gone once a later one was taken. Only a take that lost its answer explains that. */
    private static void checkLoss(History history, List<Violation> violations) {
        Set<Long> taken = values(history.operations(), op -> op.ok() && op.kind() == Kind.TAKE);
        List<Operation> offers = history.successful(Kind.OFFER);
        long passedMicros = offers.stream()
                .filter(offer -> taken.contains(offer.value()))
                .mapToLong(Operation::startMicros)
                .max()
                .orElse(0);
        List<Operation> gone = offers.stream()
                .filter(offer -> offer.endMicros() < passedMicros && !taken.contains(offer.value()))
                .toList();
        int explained =
                history.operations(op -> op.kind() == Kind.TAKE && !op.ok()).size();
        if (gone.size() > explained) {
            String summary =
                    gone.size() + " items left the queue untaken, and only " + explained + " takes were cut off";
            violations.add(Violation.of(summary, gone.get(0)));
        }
    }

    private static Set<Long> values(List<Operation> operations, Predicate<Operation> filter) {
        return operations.stream().filter(filter).map(Operation::value).collect(Collectors.toSet());
    }

    private static History recipes(History history) {
        return history.only(op -> op.key().startsWith(Keys.RECIPE));
    }
}
