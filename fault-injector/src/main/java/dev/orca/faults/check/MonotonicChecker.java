package dev.orca.faults.check;

import dev.orca.faults.history.History;
import dev.orca.faults.history.Operation;
import dev.orca.faults.history.Operation.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * No read shows an older state than a read that ended before it began, whatever the client, server or key.
 *
 * <p>Across keys: once someone has seen transaction z, every read must show the changes up to z. Only changes that
 * surely survived count, since a mode may lose a write that nobody saw.
 */
final class MonotonicChecker {
    private static final int NEEDED_READS = 20;

    /** For each key, the operations that tell of a change to it, by zxid. */
    private final Map<String, TreeMap<Long, Operation>> changes = new HashMap<>();

    private final Map<String, Map<Long, Operation>> seenElements = new HashMap<>();
    private final List<Violation> violations = new ArrayList<>();
    private @Nullable Operation newest;

    private MonotonicChecker() {}

    static Finding check(History history) {
        List<Operation> reads = history.operations(op -> op.ok() && isRead(op));
        List<Operation> revealing = history.operations(op -> op.ok() && (isRead(op) || op.kind() == Kind.NOTIFY));
        return Finding.of(staleReads(history, revealing, reads), reads.size(), NEEDED_READS, "reads");
    }

    /** At most one violation for each of the reads that is older than one of the {@code revealing} operations before it. */
    static List<Violation> staleReads(History history, List<Operation> revealing, List<Operation> reads) {
        MonotonicChecker checker = new MonotonicChecker();
        history.operations(op -> op.ok() && isRead(op)).forEach(checker::noteChange);
        history.operations(op -> op.ok() && isWrite(op)).forEach(checker::noteChange);
        RealTime.sweep(
                revealing,
                checker::learn,
                reads,
                read -> checker.missingElement(read)
                        .or(() -> checker.missedChange(read))
                        .ifPresent(checker.violations::add));
        return checker.violations;
    }

    static boolean isRead(Operation operation) {
        return operation.readsRegister() || operation.listsSet();
    }

    static boolean isWrite(Operation operation) {
        return operation.writesRegister() || operation.kind() == Kind.ADD;
    }

    private void noteChange(Operation operation) {
        changes.computeIfAbsent(operation.key(), key -> new TreeMap<>()).putIfAbsent(operation.zxid(), operation);
    }

    private void learn(Operation operation) {
        if (newest == null || operation.zxid() > newest.zxid()) {
            newest = operation;
        }
        List<Long> elements = operation.kind() == Kind.ADD ? List.of(operation.value()) : operation.elements();
        for (long element : elements) {
            seenElements
                    .computeIfAbsent(operation.key(), key -> new LinkedHashMap<>())
                    .putIfAbsent(element, operation);
        }
    }

    private Optional<Violation> missingElement(Operation read) {
        Set<Long> listed = new HashSet<>(read.elements());
        return seenElements.getOrDefault(read.key(), Map.of()).entrySet().stream()
                .filter(seen -> !listed.contains(seen.getKey()))
                .findFirst()
                .map(seen -> Violation.of(
                        "a list lacks element " + seen.getKey() + ", which was known before it began",
                        seen.getValue(),
                        read));
    }

    private Optional<Violation> missedChange(Operation read) {
        Operation known = newest;
        TreeMap<Long, Operation> ofKey = changes.get(read.key());
        if (known == null || ofKey == null || known.zxid() <= read.zxid()) {
            return Optional.empty();
        }
        // Within an epoch the log has no holes, so a write below a surviving one survived too.
        return ofKey.subMap(read.zxid(), false, known.zxid(), true).descendingMap().values().stream()
                .filter(change -> isRead(change) || epoch(change) == epoch(known))
                .findFirst()
                .map(change -> known.key().equals(read.key())
                        ? Violation.of("a read went back in time", known, read)
                        : Violation.of(
                                "a read lacks a change older than one known before it began", change, known, read));
    }

    private static long epoch(Operation operation) {
        return operation.zxid() >>> 32;
    }
}
