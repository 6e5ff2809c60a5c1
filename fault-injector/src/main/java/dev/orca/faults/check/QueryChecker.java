package dev.orca.faults.check;

import dev.orca.faults.Target;
import dev.orca.faults.history.History;
import dev.orca.faults.history.Operation;
import dev.orca.faults.history.Operation.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * Under faults, a query shows each job that matches throughout exactly once, and none that never does. At the end each
 * server's index, its walk and a client's own filter agree. ZooKeeper's servers answer no queries, and are not judged.
 */
final class QueryChecker {
    private static final int NEEDED_QUERIES = 3;
    private static final Set<Kind> QUERIES = Set.of(Kind.QUERY, Kind.FINAL_WALKED, Kind.FINAL_INDEXED);

    private QueryChecker() {}

    static Finding check(History whole, Target target) {
        List<Integer> upstream = whole.header().upstream();
        History history = whole.only(op -> op.kind() == Kind.JOB || !upstream.contains(op.server()));
        List<Violation> violations = new ArrayList<>();
        for (Operation query : history.operations(op -> QUERIES.contains(op.kind()) && !op.ok())) {
            violations.add(Violation.of("server " + query.server() + " failed a query: " + query.detail(), query));
        }
        JobBounds bounds = new JobBounds(history, target);
        List<Operation> queries = history.successful(Kind.QUERY);
        for (Operation query : queries) {
            checkOrder(query, violations);
            bounds.contradiction(query).ifPresent(violations::add);
        }
        checkAgreement(history, violations);

        Set<Integer> asked = servers(history, Kind.FINAL_FILTERED);
        Set<Integer> indexed = servers(history, Kind.FINAL_INDEXED);
        asked.stream()
                .filter(server -> !indexed.contains(server))
                .forEach(server -> violations.add(Violation.of("the index of server " + server + " never answered")));
        if (violations.isEmpty()
                && asked.size() < history.header().dataServers().size() - upstream.size()) {
            return Finding.inconclusive("only " + asked.size() + " servers could be queried at the end");
        }
        return Finding.of(violations, queries.size(), NEEDED_QUERIES, "queries");
    }

    private static void checkOrder(Operation query, List<Violation> violations) {
        List<String> names = query.elements().stream().map(String::valueOf).toList();
        if (!names.equals(List.copyOf(new TreeSet<>(names)))) {
            violations.add(Violation.of("a query shows a job twice or out of order: " + names, query));
        }
    }

    /** Each of the last queries follows the client's own filter for its stage on its server. */
    private static void checkAgreement(History history, List<Violation> violations) {
        Map<List<Integer>, Operation> filters = new HashMap<>();
        for (Operation answer : history.operations(Operation::ok)) {
            List<Integer> question = List.of(answer.server(), answer.version());
            if (answer.kind() == Kind.FINAL_FILTERED) {
                filters.put(question, answer);
            } else if (answer.kind() == Kind.FINAL_WALKED || answer.kind() == Kind.FINAL_INDEXED) {
                Operation filter = filters.get(question);
                if (filter != null && !filter.elements().equals(answer.elements())) {
                    String way = answer.kind() == Kind.FINAL_INDEXED ? "index" : "walk";
                    violations.add(Violation.of(
                            "the " + way + " of server " + answer.server() + " finds " + answer.elements()
                                    + ", and a client's own filter " + filter.elements(),
                            filter,
                            answer));
                }
            }
        }
    }

    private static Set<Integer> servers(History history, Kind kind) {
        return history.successful(kind).stream().map(Operation::server).collect(Collectors.toCollection(TreeSet::new));
    }
}
