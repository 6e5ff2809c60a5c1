package dev.orca.faults.check;

import dev.orca.faults.Target;
import dev.orca.faults.history.Event;
import dev.orca.faults.history.History;
import dev.orca.faults.history.Operation;
import dev.orca.faults.history.Operation.Kind;
import dev.orca.faults.history.Operation.Outcome;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Replay over a snapshot that writes overtook ends in the right tree: each server starts, lists exactly the children that
 * exist, and has the children and ACLs that were written, like every other server.
 */
final class SnapshotChecker {
    private static final int NEEDED_CHANGES = 4;

    private SnapshotChecker() {}

    static Finding check(History history, Target target) {
        List<Violation> violations = new ArrayList<>();
        checkStarts(history, violations);
        checkChildren(history, target, violations);
        history.byKey(op -> op.kind() == Kind.SET_ACL || op.kind() == Kind.FINAL_ACL)
                .values()
                .forEach(node -> checkAcl(node, violations));
        long servers = history.operations(op -> op.kind() == Kind.FINAL_FOUND || op.kind() == Kind.FINAL_ACL).stream()
                .map(Operation::server)
                .distinct()
                .count();
        if (violations.isEmpty() && servers < history.header().dataServers().size()) {
            return Finding.inconclusive("only " + servers + " servers could be read back at the end");
        }
        int changes = history.successful(Kind.RECREATE).size()
                + history.successful(Kind.SET_ACL).size();
        return Finding.of(violations, changes, NEEDED_CHANGES, "re-creates and new ACLs");
    }

    private static void checkStarts(History history, List<Violation> violations) {
        Set<Integer> loading = new HashSet<>();
        for (Event event : history.events()) {
            if (event.type() == Event.Type.START) {
                loading.add(event.server());
            } else if (event.type() == Event.Type.ROLE && !event.text().equals("looking")) {
                loading.remove(event.server());
            } else if (event.type() == Event.Type.EXIT && loading.remove(event.server())) {
                violations.add(Violation.of("a server could not start from its files: " + event.text()));
            }
        }
    }

    private static void checkChildren(History history, Target target, List<Violation> violations) {
        List<Operation> founds = history.successful(Kind.FINAL_FOUND);
        for (Operation found : founds) {
            String server = "server " + found.server();
            history.successful(Kind.FINAL_LISTED).stream()
                    .filter(listed -> listed.server() == found.server())
                    .forEach(listed -> firstDifference(found, listed)
                            .ifPresent(node -> violations.add(Violation.of(
                                    server + " has a child of node " + node + " that it does not list",
                                    listed,
                                    found))));
            firstDifference(found, founds.get(0))
                    .ifPresent(node -> violations.add(
                            Violation.of("the servers differ on the child of node " + node, founds.get(0), found)));
            Set<Long> there = new HashSet<>(found.elements());
            history.successful(Kind.RECREATE).stream()
                    .filter(made -> !target.mayLoseUnreadWrites() && !there.contains(made.value()))
                    .findFirst()
                    .ifPresent(made -> violations.add(
                            Violation.of(server + " lacks the child of node " + made.value(), made, found)));
        }
    }

    private static Optional<Long> firstDifference(Operation one, Operation other) {
        Set<Long> first = new HashSet<>(one.elements());
        Set<Long> second = new HashSet<>(other.elements());
        return Stream.concat(one.elements().stream(), other.elements().stream())
                .filter(node -> first.contains(node) != second.contains(node))
                .findFirst();
    }

    /** A new ACL is durable before its reply in every mode. */
    private static void checkAcl(List<Operation> node, List<Violation> violations) {
        List<Operation> finals =
                node.stream().filter(op -> op.kind() == Kind.FINAL_ACL).toList();
        Optional<Operation> newest = node.stream()
                .filter(op -> op.ok() && op.kind() == Kind.SET_ACL)
                .max(Comparator.comparingInt(Operation::version));
        int version = newest.map(Operation::version).orElse(0);
        long value = newest.map(Operation::value).orElse(0L);
        for (Operation last : finals) {
            boolean unanswered =
                    node.stream().anyMatch(op -> op.outcome() == Outcome.UNKNOWN && op.value() == last.value());
            if (last.version() > version ? !unanswered : last.version() < version || last.value() != value) {
                violations.add(Violation.of(
                        "server " + last.server() + " does not have the last ACL of " + last.key(),
                        newest.orElse(last),
                        last));
            } else if (last.value() != finals.get(0).value()) {
                violations.add(Violation.of("the servers differ on the ACL of " + last.key(), finals.get(0), last));
            }
        }
    }
}
