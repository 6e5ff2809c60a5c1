package dev.orca.core.lead;

import dev.orca.core.Entry;
import dev.orca.core.Zxids;
import dev.orca.core.wire.Packet;
import java.util.ArrayList;
import java.util.List;

/**
 * How to bring a learner to the leader's committed history.
 *
 * @param type {@link Packet#DIFF}, {@link Packet#TRUNC} or {@link Packet#SNAP}
 * @param zxid the zxid of the packet of that type
 * @param missing the committed transactions to send after it
 */
record SyncPlan(int type, long zxid, List<Entry> missing) {
    static SyncPlan snapshot(long head) {
        return new SyncPlan(Packet.SNAP, head, List.of());
    }

    /** Whether the transactions in memory start too late for this learner. */
    static boolean needsLog(long learnerZxid, long head, List<Entry> recent) {
        return learnerZxid >= 0
                && learnerZxid < head
                && !recent.isEmpty()
                && learnerZxid < recent.get(0).zxid();
    }

    /**
     * @param learnerZxid the end of the learner's log, or -1 if it has none
     * @param head the zxid of the leader's tree
     * @param recent the committed transactions in memory, which end at the head
     * @param log what {@link LeaderStore#logForSync} gave, if it was {@link #needsLog needed}
     */
    static SyncPlan of(long learnerZxid, long head, List<Entry> recent, List<Entry> log) {
        if (learnerZxid < 0) {
            return snapshot(head);
        }
        if (learnerZxid == head || (learnerZxid > head && isEpochStart(learnerZxid))) {
            return new SyncPlan(Packet.DIFF, head, List.of());
        }
        List<Entry> history = new ArrayList<>();
        if (needsLog(learnerZxid, head, recent)) {
            history.addAll(leadingUpTo(recent.get(0).zxid(), log));
        }
        history.addAll(recent);
        int known = 0;
        while (known < history.size() && history.get(known).zxid() <= learnerZxid) {
            known++;
        }
        if (known == 0 && learnerZxid < head) {
            return snapshot(head);
        }
        long shared = known == 0 ? head : history.get(known - 1).zxid();
        List<Entry> missing = history.subList(known, history.size());
        if (shared == learnerZxid || isEpochStart(learnerZxid)) {
            return new SyncPlan(Packet.DIFF, head, missing);
        }
        // Within an epoch two logs are prefixes of one stream. Across epochs the learner may not have this zxid.
        boolean sameStream = Zxids.epoch(shared) == Zxids.epoch(learnerZxid);
        return sameStream && !isEpochStart(shared) ? new SyncPlan(Packet.TRUNC, shared, missing) : snapshot(head);
    }

    /** The log until just before a zxid, or nothing if it does not get there without a gap. */
    private static List<Entry> leadingUpTo(long zxid, List<Entry> log) {
        for (int i = 0; i < log.size(); i++) {
            long next = log.get(i).zxid();
            if (i > 0 && !Zxids.follows(log.get(i - 1).zxid(), next)) {
                break;
            }
            if (next == zxid) {
                return log.subList(0, i);
            }
        }
        return List.of();
    }

    /** Only the leader of an established epoch has such a zxid, and every later leader has all that came before it. */
    private static boolean isEpochStart(long zxid) {
        return Zxids.counter(zxid) == 0;
    }
}
