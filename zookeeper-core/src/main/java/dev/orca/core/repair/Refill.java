package dev.orca.core.repair;

import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** One pass over the holes of a log, each known by its anchor. It ends when no lender helps, or the budget is spent. */
public final class Refill {
    private final Set<Long> tried = new HashSet<>();
    private long bytesLeft;

    Refill(long budgetBytes) {
        bytesLeft = budgetBytes;
    }

    public static Refill unbounded() {
        return new Refill(Long.MAX_VALUE);
    }

    public boolean wants(long anchor) {
        return bytesLeft > 0 && !tried.contains(anchor);
    }

    /** These records, or none, went into the hole. */
    public void fetched(long anchor, List<LoggedTxn> records) {
        // A hole at the end that was narrowed to its last record keeps its anchor, and is asked for again.
        if (records.isEmpty()) {
            tried.add(anchor);
        }
        bytesLeft -=
                records.stream().mapToLong(record -> record.bytes().capacity()).sum();
    }
}
