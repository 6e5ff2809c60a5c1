package dev.orca.faults.check;

import static java.util.stream.Collectors.groupingBy;

import dev.orca.faults.history.History;
import dev.orca.faults.history.Operation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The requests of one connection take effect in the order in which they were sent, also when many are in flight: a read
 * sees the connection's earlier writes, and none of its later ones.
 */
final class FifoChecker {
    private static final int NEEDED_OPERATIONS = 20;

    private FifoChecker() {}

    static Finding check(History history) {
        List<Operation> requests =
                history.operations(op -> op.ok() && (MonotonicChecker.isRead(op) || MonotonicChecker.isWrite(op)));
        List<Violation> violations = new ArrayList<>();
        requests.stream()
                .sorted(Comparator.comparingLong(Operation::startMicros))
                .collect(groupingBy(Operation::connection))
                .values()
                .forEach(connection -> follow(connection, violations));
        return Finding.of(violations, requests.size(), NEEDED_OPERATIONS, "requests");
    }

    private static void follow(List<Operation> connection, List<Violation> violations) {
        Map<String, Operation> newestOfKey = new HashMap<>();
        Operation newest = null;
        for (Operation request : connection) {
            Operation sameKey = newestOfKey.get(request.key());
            if (MonotonicChecker.isWrite(request) && newest != null && request.zxid() <= newest.zxid()) {
                violations.add(Violation.of("a write overtook an earlier request of its connection", newest, request));
            } else if (sameKey != null && request.zxid() < sameKey.zxid()) {
                violations.add(Violation.of("a read overtook an earlier request of its connection", sameKey, request));
            } else {
                newestOfKey.put(request.key(), request);
            }
            newest = newest == null || request.zxid() > newest.zxid() ? request : newest;
        }
    }
}
