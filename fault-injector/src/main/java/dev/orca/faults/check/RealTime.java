package dev.orca.faults.check;

import dev.orca.faults.history.Operation;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;

/** The one order that clients can know: an operation precedes another if it ended before the other began. */
final class RealTime {
    private RealTime() {}

    /** Visits each of {@code later} once exactly those of {@code earlier} that precede it have been learned. */
    static void sweep(
            List<Operation> earlier, Consumer<Operation> learn, List<Operation> later, Consumer<Operation> visit) {
        List<Operation> byEnd = earlier.stream()
                .sorted(Comparator.comparingLong(Operation::endMicros))
                .toList();
        List<Operation> byStart = later.stream()
                .sorted(Comparator.comparingLong(Operation::startMicros))
                .toList();
        int learned = 0;
        for (Operation operation : byStart) {
            while (learned < byEnd.size() && byEnd.get(learned).endMicros() < operation.startMicros()) {
                learn.accept(byEnd.get(learned++));
            }
            visit.accept(operation);
        }
    }
}
