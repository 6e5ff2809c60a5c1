package dev.orca.server.repair;

import dev.orca.core.Zxids;
import dev.orca.server.storage.change.LogPatch;
import dev.orca.server.storage.log.Hole;
import dev.orca.server.storage.log.LoggedTxn;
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
final class Chain {
    private final Map<Long, LoggedTxn> byZxid = new HashMap<>();
    private final Set<Long> disputed = new HashSet<>();

    void add(LoggedTxn record) {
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
    Optional<LogPatch> fill(Hole hole) {
        if (disputed.contains(hole.anchor())) {
            return Optional.empty();
        }
        Deque<LoggedTxn> chain = new ArrayDeque<>();
        long previous = hole.atEnd() ? hole.anchor() : predecessorOf(hole.anchor());
        while (previous > hole.after()) {
            LoggedTxn record = byZxid.get(previous);
            if (record == null || disputed.contains(previous) || predecessorOf(previous) == Zxids.NONE) {
                break;
            }
            chain.addFirst(record);
            previous = predecessorOf(previous);
        }
        boolean closed = previous == hole.after()
                || (previous != Zxids.NONE && previous < hole.after() && Zxids.counter(hole.after()) == 0);
        boolean narrowed = previous > hole.after() && !chain.isEmpty();
        return closed || narrowed ? Optional.of(new LogPatch(hole, previous, List.copyOf(chain))) : Optional.empty();
    }

    private long predecessorOf(long zxid) {
        if (!Zxids.opensEpoch(zxid)) {
            return zxid - 1;
        }
        LoggedTxn record = byZxid.get(zxid);
        return record == null ? Zxids.NONE : record.predecessor();
    }
}
