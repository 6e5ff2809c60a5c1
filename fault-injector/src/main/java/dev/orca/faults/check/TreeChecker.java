package dev.orca.faults.check;

import dev.orca.faults.history.Event;
import dev.orca.faults.history.History;
import dev.orca.faults.history.Operation;
import java.util.ArrayList;
import java.util.List;

/** Once the ensemble is healed and quiet, every server holds the same tree, and none has noticed otherwise. */
final class TreeChecker {
    private TreeChecker() {}

    static Finding check(History history) {
        List<Operation> trees = history.successful(Operation.Kind.TREE);
        List<Violation> violations = new ArrayList<>();
        for (Operation tree : trees) {
            Operation first = trees.get(0);
            if (tree.value() != first.value()) {
                violations.add(Violation.of(
                        "servers " + first.server() + " and " + tree.server() + " hold different trees", first, tree));
            }
        }
        for (Event mismatch : history.events(Event.Type.DIGEST_MISMATCH)) {
            violations.add(
                    Violation.of("server " + mismatch.server() + " counts " + mismatch.text() + " digest mismatches"));
        }
        int servers = (int) trees.stream().map(Operation::server).distinct().count();
        return Finding.of(violations, servers, history.header().dataServers().size(), "trees");
    }
}
