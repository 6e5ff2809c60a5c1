package dev.orca.faults.check;

import dev.orca.faults.history.History;
import dev.orca.faults.history.Operation;
import java.util.List;

/** Once the ensemble is healed and quiet, every server holds the same tree. */
final class TreeChecker {
    private TreeChecker() {}

    static Finding check(History history) {
        List<Operation> trees = history.successful(Operation.Kind.TREE);
        List<Violation> violations = trees.stream()
                .filter(tree -> tree.value() != trees.get(0).value())
                .map(tree -> Violation.of(
                        "servers " + trees.get(0).server() + " and " + tree.server() + " hold different trees",
                        trees.get(0),
                        tree))
                .toList();
        int servers = (int) trees.stream().map(Operation::server).distinct().count();
        return Finding.of(violations, servers, history.header().servers(), "trees");
    }
}
