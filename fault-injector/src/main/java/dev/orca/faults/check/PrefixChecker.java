package dev.orca.faults.check;

import dev.orca.faults.history.Event;
import dev.orca.faults.history.History;
import dev.orca.faults.history.Keys;
import dev.orca.faults.history.Operation;
import dev.orca.faults.history.Operation.Kind;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * A session's acknowledged writes survive as a prefix: none survives an earlier one that is lost. A session that lost
 * nothing does not expire while it keeps in touch, and after healing each resumes or hears that it has expired.
 */
final class PrefixChecker {
    private static final int NEEDED_WRITES = 5;

    private PrefixChecker() {}

    static Finding check(History history) {
        List<Operation> finals = history.successful(Kind.FINAL_LIST);
        if (finals.isEmpty()) {
            return Finding.inconclusive("no server could be read back at the end");
        }
        Set<Long> survivors = new HashSet<>();
        finals.forEach(last -> survivors.addAll(last.elements()));
        List<Violation> violations = new ArrayList<>();
        for (List<Operation> session : sessions(history)) {
            Optional<Operation> lost = session.stream()
                    .filter(op -> op.ok() && op.kind() == Kind.ADD && !survivors.contains(op.value()))
                    .findFirst();
            lost.map(hole -> survivorAfter(hole, session, survivors))
                    .orElseGet(() -> earlyExpiry(session))
                    .ifPresent(violations::add);
        }
        violations.addAll(owed(history));
        return Finding.of(violations, history.successful(Kind.ADD).size(), NEEDED_WRITES, "acknowledged writes");
    }

    static List<Violation> owed(History history) {
        long healedMicros = history.healed().map(Event::atMicros).orElse(Long.MAX_VALUE);
        return sessions(history).stream()
                .filter(session ->
                        healedMicros != Long.MAX_VALUE && session.get(0).key().startsWith(Keys.LEDGER))
                .filter(session -> session.stream()
                        .noneMatch(op -> op.kind() == Kind.EXPIRY || (op.ok() && op.startMicros() > healedMicros)))
                .map(session -> Violation.of(
                        "a session neither resumed nor expired after healing", session.get(session.size() - 1)))
                .toList();
    }

    private static Optional<Violation> survivorAfter(Operation hole, List<Operation> session, Set<Long> survivors) {
        return session.stream()
                .filter(op -> op.kind() == Kind.ADD && op.startMicros() > hole.startMicros())
                .filter(op -> survivors.contains(op.value()))
                .findFirst()
                .map(later -> Violation.of("a session's write survived, and an earlier one is lost", hole, later));
    }

    /** Half the timeout allows for a server that answered, but could not tell the leader. */
    private static Optional<Violation> earlyExpiry(List<Operation> session) {
        Optional<Operation> expiry =
                session.stream().filter(op -> op.kind() == Kind.EXPIRY).findFirst();
        return expiry.flatMap(end -> session.stream()
                .filter(op -> op.ok() && op.kind() != Kind.EXPIRY)
                .reduce((earlier, later) -> later)
                .filter(last -> end.endMicros() - last.startMicros() < end.value() * 1000 / 2)
                .map(last -> Violation.of("a session that lost nothing expired before its time", last, end)));
    }

    /** The operations of each session, in the order sent. */
    private static Collection<List<Operation>> sessions(History history) {
        return history
                .operations(op -> op.kind() == Kind.ADD || op.kind() == Kind.LIST || op.kind() == Kind.EXPIRY)
                .stream()
                .sorted(Comparator.comparingLong(Operation::startMicros))
                .collect(Collectors.groupingBy(Operation::session, TreeMap::new, Collectors.toList()))
                .values();
    }
}
