package dev.orca.core.repair;

import dev.orca.core.Zxids;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Works out which of the records that servers lent belong in a hole.
 *
 * <p>A lender's log may hold records that the ensemble discarded, so lying in the right range is not enough. But all
 * logs that hold a zxid agree on what precedes it. So the chain is followed backward from the hole's anchor, which is
 * known to be in this server's history, and each link may come from another server.
 */
public final class Chain {
    /** Spares a lender reading the whole of a long hole for each answer. */
    private static final long RECORDS_PER_QUESTION = 50_000;

    /**
     * Records that fill the hole, or its upper end, in order.
     *
     * @param predecessor the zxid before the first of them, or before the anchor if there are none
     */
    public record Proven(long predecessor, List<LoggedTxn> records) {}

    private final long after;
    private final long anchor;
    private final boolean atEnd;
    private final Map<Long, LoggedTxn> byZxid = new HashMap<>();
    private final Set<Long> disputed = new HashSet<>();

    /**
     * Starts on one hole.
     *
     * @param after the last zxid that is in hand before it
     * @param anchor the good record after it; or, if it is {@code atEnd} of the log, the last zxid known to be lost
     */
    public Chain(long after, long anchor, boolean atEnd) {
        this.after = after;
        this.anchor = anchor;
        this.atEnd = atEnd;
    }

    /** What to ask each lender. */
    public Message.AskRecords question() {
        boolean far = Zxids.counter(anchor) > RECORDS_PER_QUESTION;
        return new Message.AskRecords(far ? Math.max(after, anchor - RECORDS_PER_QUESTION) : after, anchor);
    }

    public void add(LoggedTxn record) {
        LoggedTxn known = byZxid.putIfAbsent(record.zxid(), record);
        if (known == null) {
            return;
        }
        if (!known.bytes().equals(record.bytes())) {
            disputed.add(record.zxid());
        } else if (isBetter(record.predecessor(), known.predecessor())) {
            byZxid.put(record.zxid(), record);
        }
    }

    /** A server that joined by snapshot may know the predecessor only as the start of the epoch. */
    private static boolean isBetter(long offered, long known) {
        if (offered == Zxids.NONE || known == Zxids.NONE) {
            return known == Zxids.NONE;
        }
        return namesEpochStart(offered) == namesEpochStart(known) ? offered > known : namesEpochStart(known);
    }

    private static boolean namesEpochStart(long zxid) {
        return zxid > 0 && Zxids.counter(zxid) == 0;
    }

    /** As much of the hole's upper end as is proven; empty if that is nothing. */
    public Optional<Proven> proven() {
        if (disputed.contains(anchor)) {
            return Optional.empty();
        }
        Deque<LoggedTxn> chain = new ArrayDeque<>();
        long previous = atEnd ? anchor : predecessorOf(anchor);
        while (previous > after) {
            LoggedTxn record = byZxid.get(previous);
            if (record == null || disputed.contains(previous) || predecessorOf(previous) == Zxids.NONE) {
                break;
            }
            chain.addFirst(record);
            previous = predecessorOf(previous);
        }
        boolean closed = previous == after || (previous != Zxids.NONE && previous < after && Zxids.counter(after) == 0);
        boolean narrowed = previous > after && !chain.isEmpty();
        return closed || narrowed ? Optional.of(new Proven(previous, List.copyOf(chain))) : Optional.empty();
    }

    private long predecessorOf(long zxid) {
        if (!Zxids.opensEpoch(zxid)) {
            return zxid - 1;
        }
        LoggedTxn record = byZxid.get(zxid);
        return record == null ? Zxids.NONE : record.predecessor();
    }
}
