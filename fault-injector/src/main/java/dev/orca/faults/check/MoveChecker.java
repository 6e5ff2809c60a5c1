package dev.orca.faults.check;

import dev.orca.faults.history.Event;
import dev.orca.faults.history.History;
import dev.orca.faults.history.Keys;
import dev.orca.faults.history.Operation;
import dev.orca.faults.history.Operation.Kind;
import dev.orca.faults.history.Operation.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * When a session resumes, what it left in flight has landed or never will, and none of it answers a new request.
 *
 * <p>A mover is the only writer of its register, its values rise, and each of its compare-and-sets names a version that
 * never exists.
 */
final class MoveChecker {
    private static final int NEEDED_MOVES = 3;

    private MoveChecker() {}

    static Finding check(History history) {
        List<Violation> violations = new ArrayList<>();
        history.events(Event.Type.STRAY_REPLY).forEach(stray -> violations.add(Violation.of(stray.text())));
        int moves = 0;
        for (List<Operation> register :
                history.byKey(op -> op.key().startsWith(Keys.MOVER)).values()) {
            for (int index = 0; index < register.size(); index++) {
                Operation request = register.get(index);
                if (request.kind() == Kind.CAS ? request.ok() : request.outcome() == Outcome.REJECTED) {
                    violations.add(Violation.of("a write got the reply to another request", request));
                } else if (request.writesRegister() && request.outcome() == Outcome.UNKNOWN) {
                    moves += checkLanding(request, register.subList(index + 1, register.size()), violations) ? 1 : 0;
                }
            }
        }
        return Finding.of(violations, moves, NEEDED_MOVES, "moves with a write in flight");
    }

    /** Returns whether the session was seen to resume. */
    private static boolean checkLanding(Operation write, List<Operation> later, List<Violation> violations) {
        Optional<Operation> resumed = later.stream()
                .filter(op -> op.ok() && op.readsRegister())
                .filter(op -> op.session() == write.session() && op.connection() != write.connection())
                .findFirst();
        resumed.filter(first -> first.value() < write.value())
                .ifPresent(first -> later.stream()
                        .filter(op -> op.ok() && op.readsRegister() && op.value() == write.value())
                        .findFirst()
                        .ifPresent(shown -> violations.add(
                                Violation.of("a write landed after its session had resumed", write, first, shown))));
        return resumed.isPresent();
    }
}
