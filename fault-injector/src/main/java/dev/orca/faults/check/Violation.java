package dev.orca.faults.check;

import dev.orca.faults.history.Operation;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** A broken promise, and the few operations that show it. */
public record Violation(String summary, List<Operation> evidence) {
    static Violation of(String summary, Operation... evidence) {
        return new Violation(
                summary,
                Stream.of(evidence)
                        .distinct()
                        .sorted(Comparator.comparingLong(Operation::startMicros))
                        .toList());
    }
}
