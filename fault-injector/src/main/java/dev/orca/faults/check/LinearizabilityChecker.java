package dev.orca.faults.check;

import dev.orca.faults.history.History;
import dev.orca.faults.history.Operation;
import java.util.ArrayList;
import java.util.List;

/** Each register is linearizable, and no read of any key lacks what was acknowledged or read before it began. */
final class LinearizabilityChecker {
    private static final int NEEDED_OPERATIONS = 10;

    private LinearizabilityChecker() {}

    static Finding check(History history) {
        List<Violation> violations = new ArrayList<>();
        for (List<Operation> register :
                history.byKey(op -> op.readsRegister() || op.writesRegister()).values()) {
            VersionedRegister.firstViolation(register).ifPresent(violations::add);
        }
        List<Operation> reads = history.operations(op -> op.ok() && MonotonicChecker.isRead(op));
        List<Operation> writes = history.operations(op -> op.ok() && MonotonicChecker.isWrite(op));
        List<Operation> all = new ArrayList<>(reads);
        all.addAll(writes);
        violations.addAll(MonotonicChecker.staleReads(history, all, reads));
        if (violations.isEmpty() && Math.min(reads.size(), writes.size()) < NEEDED_OPERATIONS) {
            return Finding.inconclusive("only " + reads.size() + " reads and " + writes.size()
                    + " writes succeeded, and a pass needs " + NEEDED_OPERATIONS + " of each");
        }
        return Finding.of(violations, all.size(), NEEDED_OPERATIONS, "operations");
    }
}
