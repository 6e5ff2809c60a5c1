package dev.orca.faults.check;

import dev.orca.faults.history.Operation;
import dev.orca.faults.history.Operation.Kind;
import dev.orca.faults.history.Operation.Outcome;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether the history of one register is linearizable.
 *
 * <p>A general checker searches the orders of the writes, and drowns in those with an unknown outcome. Here every answer
 * carries a version, which fixes that order. What is left to find is an instant for each version to appear: after its
 * write and all reads of older versions began, and before the end of any operation that saw it or a newer one.
 */
final class VersionedRegister {
    private final List<Operation> operations;
    private final Map<Integer, Operation> writers = new HashMap<>();
    /** Writes with an unknown outcome whose value nobody saw, earliest first. They may fill versions nobody saw. */
    private final List<Operation> spare = new ArrayList<>();
    /** For a version, the operation that ended first among those that prove it or a newer one. */
    private final TreeMap<Integer, Operation> deadlines = new TreeMap<>();

    private VersionedRegister(List<Operation> operations) {
        this.operations = operations;
    }

    static Optional<Violation> firstViolation(List<Operation> operations) {
        VersionedRegister register = new VersionedRegister(operations);
        return register.assignVersions().or(register::findInstants);
    }

    private Optional<Violation> assignVersions() {
        Map<Long, Operation> writesByValue = new HashMap<>();
        operations.stream()
                .filter(op -> op.writesRegister() && op.mayHaveHappened())
                .forEach(op -> writesByValue.put(op.value(), op));
        Map<Integer, Operation> byVersion = new HashMap<>();
        Map<Long, Operation> byValue = new HashMap<>();
        for (Operation answer : operations) {
            if (!answer.ok() || (answer.readsRegister() && answer.version() == 0 && answer.value() == 0)) {
                continue;
            }
            Operation write = writesByValue.get(answer.value());
            if (write == null || answer.version() < 1) {
                return Optional.of(Violation.of("no write can have left this value and version", answer));
            }
            Operation sameVersion = byVersion.computeIfAbsent(answer.version(), version -> answer);
            if (sameVersion.value() != answer.value()) {
                return Optional.of(Violation.of("one version has two values", sameVersion, answer));
            }
            Operation sameValue = byValue.computeIfAbsent(answer.value(), value -> answer);
            if (sameValue.version() != answer.version()) {
                return Optional.of(Violation.of("one write took effect twice", sameValue, answer));
            }
            if (write.kind() == Kind.CAS && write.expected() != answer.version() - 1) {
                return Optional.of(Violation.of("a compare-and-set replaced a version it did not name", write, answer));
            }
            writers.put(answer.version(), write);
        }
        writesByValue.values().stream()
                .filter(write -> !byValue.containsKey(write.value()))
                .sorted(Comparator.comparingLong(Operation::startMicros))
                .forEach(spare::add);
        return Optional.empty();
    }

    private Optional<Violation> findInstants() {
        Map<Integer, Operation> lastReads = new HashMap<>();
        for (Operation operation : operations) {
            if (operation.ok()) {
                prove(operation.version(), operation);
            }
            if (operation.ok() && operation.readsRegister()) {
                lastReads.merge(operation.version(), operation, VersionedRegister::laterStart);
            }
        }
        operations.stream()
                .filter(op -> op.outcome() == Outcome.REJECTED)
                .sorted(Comparator.comparingLong(Operation::endMicros))
                .forEach(this::proveByRejection);
        for (int version = 1; ; version++) {
            Map.Entry<Integer, Operation> proof = deadlines.ceilingEntry(version);
            if (proof == null) {
                return Optional.empty();
            }
            Operation deadline = proof.getValue();
            Operation write = writers.containsKey(version) ? writers.get(version) : takeSpare(version, deadline);
            if (write == null) {
                return Optional.of(Violation.of("no write can have made version " + version + " in time", deadline));
            }
            if (write.startMicros() > deadline.endMicros()) {
                return Optional.of(
                        Violation.of("a write is ordered before something that preceded it", deadline, write));
            }
            Operation read = lastReads.get(version - 1);
            if (read != null && read.startMicros() > deadline.endMicros()) {
                return Optional.of(Violation.of("a read returned a version that was already replaced", deadline, read));
            }
        }
    }

    /** Clients name only versions that they saw, so a rejection proves the next one. Otherwise it proves nothing. */
    private void proveByRejection(Operation rejected) {
        Map.Entry<Integer, Operation> named = deadlines.ceilingEntry(rejected.expected());
        if (rejected.expected() == 0 || (named != null && named.getValue().endMicros() < rejected.startMicros())) {
            prove(rejected.expected() + 1, rejected);
        }
    }

    /** Keeps the ends in {@link #deadlines} rising with the versions. */
    private void prove(int version, Operation operation) {
        Map.Entry<Integer, Operation> above = deadlines.ceilingEntry(version);
        if (above != null && above.getValue().endMicros() <= operation.endMicros()) {
            return;
        }
        deadlines.put(version, operation);
        Map.Entry<Integer, Operation> below = deadlines.lowerEntry(version);
        while (below != null && below.getValue().endMicros() >= operation.endMicros()) {
            deadlines.remove(below.getKey());
            below = deadlines.lowerEntry(version);
        }
    }

    /** A compare-and-set fits one version only, so it goes first; a plain write may be needed for another. */
    private @Nullable Operation takeSpare(int version, Operation deadline) {
        Optional<Operation> choice = spare.stream()
                .filter(write -> write.startMicros() <= deadline.endMicros())
                .filter(write -> write.kind() == Kind.WRITE || write.expected() == version - 1)
                .min(Comparator.comparing(write -> write.kind() == Kind.WRITE));
        choice.ifPresent(spare::remove);
        return choice.orElse(null);
    }

    private static Operation laterStart(Operation one, Operation other) {
        return one.startMicros() >= other.startMicros() ? one : other;
    }
}
