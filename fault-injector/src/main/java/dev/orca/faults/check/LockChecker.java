package dev.orca.faults.check;

import dev.orca.faults.history.History;
import dev.orca.faults.history.Operation;
import dev.orca.faults.history.Operation.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A lock has one holder at a time, and fencing tokens only grow.
 *
 * <p>A client that merely believes it holds the lock may have lost its session, which breaks no promise. So a hold
 * counts only from the grant to the start of its last guarded write that succeeded.
 */
final class LockChecker {
    private static final int NEEDED_HOLDS = 3;

    private record Hold(Operation grant, Operation lastWrite) {}

    private LockChecker() {}

    static Finding check(History history) {
        List<Violation> violations = new ArrayList<>();
        int holds = examine(history, violations);
        return Finding.of(violations, holds, NEEDED_HOLDS, "holds of a lock");
    }

    /** Returns the number of holds. */
    static int examine(History history, List<Violation> violations) {
        int holds = 0;
        for (List<Operation> lock : history.byKey(
                        op -> op.ok() && (op.kind() == Kind.LOCK || op.kind() == Kind.GUARDED_WRITE))
                .values()) {
            List<Hold> confirmed = confirmedHolds(lock);
            holds += confirmed.size();
            checkExclusion(confirmed, violations);
            checkFencing(lock, violations);
        }
        return holds;
    }

    private static List<Hold> confirmedHolds(List<Operation> lock) {
        Map<Integer, Operation> grants = new HashMap<>();
        Map<Operation, Hold> holds = new HashMap<>();
        for (Operation operation : lock) {
            Operation grant = grants.get(operation.session());
            if (operation.kind() == Kind.LOCK) {
                grants.put(operation.session(), operation);
            } else if (grant != null) {
                holds.put(grant, new Hold(grant, operation));
            }
        }
        return holds.values().stream()
                .sorted(Comparator.comparingLong(hold -> hold.grant().endMicros()))
                .toList();
    }

    private static void checkExclusion(List<Hold> holds, List<Violation> violations) {
        for (int index = 1; index < holds.size(); index++) {
            Hold earlier = holds.get(index - 1);
            Hold later = holds.get(index);
            if (later.grant().endMicros() < earlier.lastWrite().startMicros()) {
                violations.add(Violation.of(
                        "two live sessions held the lock at once",
                        earlier.grant(),
                        earlier.lastWrite(),
                        later.grant(),
                        later.lastWrite()));
            } else if (later.grant().value() <= earlier.grant().value()) {
                violations.add(Violation.of("a fencing token did not grow", earlier.grant(), later.grant()));
            }
        }
    }

    private static void checkFencing(List<Operation> lock, List<Violation> violations) {
        List<Operation> writes = lock.stream()
                .filter(op -> op.kind() == Kind.GUARDED_WRITE)
                .sorted(Comparator.comparingLong(Operation::zxid))
                .toList();
        for (int index = 1; index < writes.size(); index++) {
            if (writes.get(index).value() < writes.get(index - 1).value()) {
                violations.add(Violation.of(
                        "a former holder wrote after its successor", writes.get(index - 1), writes.get(index)));
            }
        }
    }
}
