package dev.orca.faults.check;

import static java.util.stream.Collectors.groupingBy;

import dev.orca.faults.Target;
import dev.orca.faults.history.History;
import dev.orca.faults.history.Operation;
import dev.orca.faults.history.Operation.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Every write that was promised is on every server at the end, and nothing is there that nobody wrote.
 *
 * <p>What was read is always promised. So is what was acknowledged, except that modes which acknowledge early promise
 * only writes that name a version, and writes that a sync followed on the same connection.
 */
final class DurabilityChecker {
    private static final int NEEDED_WRITES = 5;

    private final History history;
    private final boolean mayLoseUnread;
    private final Map<Integer, List<Operation>> connections;
    private final List<Violation> violations = new ArrayList<>();
    private int promised;
    private int lostUnpromised;

    private DurabilityChecker(History history, Target target) {
        this.history = history;
        this.mayLoseUnread = target.mayLoseUnreadWrites();
        this.connections = history.operations().stream().collect(groupingBy(Operation::connection));
    }

    static Finding check(History history, Target target) {
        return new DurabilityChecker(history, target).run();
    }

    private Finding run() {
        Set<String> unread = new HashSet<>();
        history.byKey(op -> op.kind() == Kind.ADD || op.listsSet()).forEach((key, operations) -> {
            if (!checkSet(operations)) {
                unread.add(key);
            }
        });
        history.byKey(op -> op.writesRegister() || op.readsRegister()).forEach((key, operations) -> {
            if (!checkRegister(operations)) {
                unread.add(key);
            }
        });
        if (violations.isEmpty() && !unread.isEmpty()) {
            return Finding.inconclusive("no server could be read back at the end");
        }
        Finding finding = Finding.of(violations, promised, NEEDED_WRITES, "promised writes");
        return lostUnpromised == 0
                ? finding
                : finding.noting(lostUnpromised + " that nobody had read were lost, as the mode allows");
    }

    /** Returns whether the set was read back. */
    private boolean checkSet(List<Operation> operations) {
        Map<Long, Operation> adds = new HashMap<>();
        Map<Long, Operation> witnesses = new LinkedHashMap<>();
        for (Operation operation : operations) {
            if (operation.kind() == Kind.ADD && operation.mayHaveHappened()) {
                adds.put(operation.value(), operation);
            }
            if (operation.kind() == Kind.ADD && isPromised(operation)) {
                witnesses.putIfAbsent(operation.value(), operation);
            } else if (operation.ok()) {
                operation.elements().forEach(element -> witnesses.putIfAbsent(element, operation));
            }
        }
        Map<Operation, Set<Long>> finals = new LinkedHashMap<>();
        operations.stream()
                .filter(op -> op.ok() && op.kind() == Kind.FINAL_LIST)
                .forEach(op -> finals.put(op, new HashSet<>(op.elements())));
        witnesses.forEach((element, witness) -> {
            Operation add = adds.get(element);
            if (add == null) {
                violations.add(Violation.of("element " + element + " was listed, but nobody added it", witness));
                return;
            }
            String how = witness.kind() == Kind.ADD ? "acknowledged" : "read";
            finals.entrySet().stream()
                    .filter(last -> !last.getValue().contains(element))
                    .findFirst()
                    .ifPresent(last -> violations.add(Violation.of(
                            "element " + element + " was " + how + ", and is gone", add, witness, last.getKey())));
        });
        promised += witnesses.size();
        if (!finals.isEmpty()) {
            lostUnpromised += (int) adds.values().stream()
                    .filter(add -> add.ok() && !witnesses.containsKey(add.value()))
                    .count();
        }
        return !finals.isEmpty();
    }

    /** A write may be overwritten, so its loss shows as a version that is used again or never reached. */
    private boolean checkRegister(List<Operation> operations) {
        Set<Long> written = new HashSet<>(Set.of(0L));
        operations.stream()
                .filter(op -> op.writesRegister() && op.mayHaveHappened())
                .forEach(op -> written.add(op.value()));
        TreeMap<Long, Operation> states = new TreeMap<>();
        for (Operation operation : operations) {
            if (operation.readsRegister() ? !operation.ok() : !isPromised(operation)) {
                continue;
            }
            Operation same = states.putIfAbsent(operation.zxid(), operation);
            if (same == null && !written.contains(operation.value())) {
                violations.add(Violation.of("a value was read that nobody wrote", operation));
            } else if (same != null && same.value() != operation.value()) {
                violations.add(Violation.of("one transaction left two different values", same, operation));
            }
        }
        Operation previous = null;
        for (Operation state : states.values()) {
            if (previous != null && state.version() <= previous.version()) {
                violations.add(Violation.of(
                        "version " + previous.version() + " was lost: a later write did not build on it",
                        previous,
                        state));
            }
            previous = state;
        }
        promised += (int) states.values().stream().filter(op -> op.value() != 0).count();
        List<Operation> finals = operations.stream()
                .filter(op -> op.ok() && op.kind() == Kind.FINAL_READ)
                .sorted(Comparator.comparingLong(Operation::zxid))
                .toList();
        if (previous != null && !finals.isEmpty() && finals.get(0).zxid() < previous.zxid()) {
            violations.add(Violation.of("the register ends without its last promised write", previous, finals.get(0)));
        }
        return !finals.isEmpty();
    }

    private boolean isPromised(Operation write) {
        return write.ok() && (!mayLoseUnread || write.kind() == Kind.CAS || isSynced(write));
    }

    private boolean isSynced(Operation write) {
        return connections.getOrDefault(write.connection(), List.of()).stream()
                .anyMatch(sync -> sync.kind() == Kind.SYNC && sync.ok() && sync.startMicros() > write.endMicros());
    }
}
