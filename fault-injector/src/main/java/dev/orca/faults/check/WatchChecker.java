package dev.orca.faults.check;

import static java.util.stream.Collectors.groupingBy;

import dev.orca.faults.history.History;
import dev.orca.faults.history.Operation;
import dev.orca.faults.history.Operation.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A session hears of a change to a watched node before it can read that change, also across reconnects. Notifications
 * come in the order of the changes, once a watch, and only for changes that it can then read.
 */
final class WatchChecker {
    private static final int NEEDED_NOTIFICATIONS = 3;

    private final List<Violation> violations;
    private final Map<String, Operation> armed = new HashMap<>();
    private final Map<String, Fired> fired = new HashMap<>();

    private record Fired(Operation watch, Operation notification) {}

    private WatchChecker(List<Violation> violations) {
        this.violations = violations;
    }

    static Finding check(History history) {
        List<Violation> violations = new ArrayList<>();
        history.operations(op -> op.ok() && (op.readsRegister() || op.kind() == Kind.NOTIFY)).stream()
                .collect(groupingBy(Operation::session))
                .values()
                .forEach(session -> new WatchChecker(violations).follow(session));
        return Finding.of(violations, history.successful(Kind.NOTIFY).size(), NEEDED_NOTIFICATIONS, "notifications");
    }

    private void follow(List<Operation> session) {
        Operation newest = null;
        for (Operation operation : session) {
            if (operation.kind() != Kind.NOTIFY) {
                onRead(operation);
                continue;
            }
            Operation watch = armed.remove(operation.key());
            if (watch == null) {
                violations.add(Violation.of("a notification came with no watch set", operation));
            } else {
                fired.put(operation.key(), new Fired(watch, operation));
            }
            // Watches that fire while they are restored after a reconnect name no zxid, and have no order.
            if (operation.zxid() != 0) {
                if (newest != null && operation.zxid() < newest.zxid()) {
                    violations.add(Violation.of("notifications came out of order", newest, operation));
                }
                newest = operation;
            }
        }
    }

    private void onRead(Operation read) {
        Operation watch = armed.get(read.key());
        if (watch != null && read.zxid() != watch.zxid()) {
            violations.add(Violation.of("a watched node changed, and no notification came first", watch, read));
            armed.put(read.key(), read);
        }
        Fired last = fired.remove(read.key());
        if (last != null
                && (read.zxid() <= last.watch().zxid()
                        || read.zxid() < last.notification().zxid())) {
            violations.add(Violation.of(
                    "a notification told of a change that the next read lacks",
                    last.watch(),
                    last.notification(),
                    read));
        }
        if (read.kind() == Kind.WATCH) {
            armed.put(read.key(), read);
        }
    }
}
