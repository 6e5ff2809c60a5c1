package dev.orca.cad;

import java.util.ArrayList;
import java.util.List;

/**
 * The zxids that a history has passed over: each lies between the last transaction that a new leader kept and the
 * start of its epoch. A client that was given one has lost that write.
 *
 * @param ranges oldest first
 */
public record LostRanges(List<Range> ranges) {
    public static final LostRanges NONE = new LostRanges(List.of());

    /** A session would have to outlive this many elections, and be away for all of them, to be overlooked. */
    public static final int LIMIT = 256;

    /** Neither end belongs to it. */
    public record Range(long lastKept, long epochStart) {}

    public LostRanges {
        ranges = List.copyOf(ranges);
    }

    /** The ranges once an epoch has started on top of this zxid. */
    public LostRanges opening(long epochStart, long lastKept) {
        List<Range> next = new ArrayList<>(ranges);
        next.add(new Range(lastKept, epochStart));
        return new LostRanges(next.subList(Math.max(0, next.size() - LIMIT), next.size()));
    }

    /** True only if the history lacks this transaction for certain. The start of an epoch is no transaction. */
    public boolean discards(long zxid) {
        boolean transaction = (int) zxid != 0;
        return transaction && ranges.stream().anyMatch(range -> range.lastKept() < zxid && zxid < range.epochStart());
    }
}
