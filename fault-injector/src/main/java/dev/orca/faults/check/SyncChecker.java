package dev.orca.faults.check;

import dev.orca.faults.Target;
import dev.orca.faults.history.Event;
import dev.orca.faults.history.History;
import dev.orca.faults.history.Operation;
import dev.orca.faults.history.Operation.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A read that follows a sync shows all that was read before the sync began, and all that was acknowledged unless the mode
 * acknowledges early. After healing, every server answers a sync.
 *
 * <p>ZooKeeper's leader answers a sync without asking a quorum, so nothing is promised while one thinks that it leads.
 */
final class SyncChecker {
    private static final int NEEDED_READS = 10;

    private SyncChecker() {}

    static Finding check(History history, Target target) {
        List<Operation> synced = new ArrayList<>();
        Map<Integer, Operation> lastSyncs = new HashMap<>();
        for (Operation operation : history.operations(Operation::ok)) {
            Operation sync = lastSyncs.get(operation.connection());
            if (operation.kind() == Kind.SYNC) {
                lastSyncs.put(operation.connection(), operation);
            } else if (sync != null
                    && MonotonicChecker.isRead(operation)
                    && operation.startMicros() > sync.endMicros()) {
                synced.add(operation.startedAt(sync.startMicros()));
            }
        }
        List<Operation> promised = synced.stream()
                .filter(read -> history.header().upstream().stream().noneMatch(server -> leads(history, server, read)))
                .toList();
        List<Operation> revealing = history.operations(op -> op.ok()
                && (MonotonicChecker.isRead(op) || (MonotonicChecker.isWrite(op) && !target.mayLoseUnreadWrites())));
        List<Violation> violations = new ArrayList<>(MonotonicChecker.staleReads(history, revealing, promised));
        violations.addAll(owed(history));
        return Finding.of(violations, synced.size(), NEEDED_READS, "reads after a sync");
    }

    static List<Violation> owed(History history) {
        Optional<Event> healed = history.healed();
        if (healed.isEmpty() || history.header().mode().equals(Target.STRONG.name())) {
            return List.of();
        }
        Set<Integer> answered = history.successful(Kind.SYNC).stream()
                .filter(sync -> sync.startMicros() > healed.get().atMicros())
                .map(Operation::server)
                .collect(Collectors.toSet());
        return history.header().dataServers().stream()
                .filter(server -> !answered.contains(server))
                .map(server -> Violation.of("server " + server + " answered no sync after healing"))
                .toList();
    }

    /** Whether the server may have taken itself for the leader at some time during the operation. */
    private static boolean leads(History history, int server, Operation operation) {
        boolean leading = true;
        for (Event role : history.events(Event.Type.ROLE)) {
            if (role.server() == server && role.atMicros() < operation.endMicros()) {
                leading = role.text().equals("leader") || (leading && role.atMicros() > operation.startMicros());
            }
        }
        return leading;
    }
}
