package dev.orca.server.lead;

import dev.orca.server.link.Packets;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.zookeeper.server.TxnLogProposalIterator;
import org.apache.zookeeper.server.ZKDatabase;
import org.apache.zookeeper.server.quorum.Leader;
import org.apache.zookeeper.server.quorum.QuorumPacket;
import org.apache.zookeeper.server.util.ZxidUtils;

/**
 * How to bring a learner to the leader's committed history.
 *
 * @param type {@link Packets#DIFF}, {@link Packets#TRUNC} or {@link Packets#SNAP}
 * @param zxid the zxid of the packet of that type
 * @param missing the committed proposals to send after it
 */
record SyncPlan(int type, long zxid, List<Leader.Proposal> missing) {
    /** More than this is not read from the log into memory; a snapshot is sent instead. */
    private static final long MAX_LOG_BYTES = 128L << 20;

    static SyncPlan snapshot(long head) {
        return new SyncPlan(Packets.SNAP, head, List.of());
    }

    /**
     * @param learnerZxid the end of the learner's log, or -1 if it has none
     * @param head the zxid of the leader's tree
     * @param recent the committed proposals in memory, which end at the head
     */
    static SyncPlan of(long learnerZxid, long head, List<Leader.Proposal> recent, ZKDatabase database) {
        if (learnerZxid < 0) {
            return snapshot(head);
        }
        if (learnerZxid == head || (learnerZxid > head && isEpochStart(learnerZxid))) {
            return new SyncPlan(Packets.DIFF, head, List.of());
        }
        List<Leader.Proposal> history = recent;
        if (!recent.isEmpty() && learnerZxid < recent.get(0).getZxid()) {
            history = fromLog(learnerZxid, recent.get(0).getZxid(), database);
            history.addAll(recent);
        }
        int known = 0;
        while (known < history.size() && history.get(known).getZxid() <= learnerZxid) {
            known++;
        }
        if (known == 0 && learnerZxid < head) {
            return snapshot(head);
        }
        long shared = known == 0 ? head : history.get(known - 1).getZxid();
        List<Leader.Proposal> missing = history.subList(known, history.size());
        if (shared == learnerZxid || isEpochStart(learnerZxid)) {
            return new SyncPlan(Packets.DIFF, head, missing);
        }
        // Within an epoch two logs are prefixes of one stream. Across epochs the learner may not have this zxid.
        boolean sameStream = ZxidUtils.getEpochFromZxid(shared) == ZxidUtils.getEpochFromZxid(learnerZxid);
        return sameStream && !isEpochStart(shared) ? new SyncPlan(Packets.TRUNC, shared, missing) : snapshot(head);
    }

    /** The log from at or before one zxid to just before another, or nothing if it does not hold all of that. */
    private static List<Leader.Proposal> fromLog(long from, long before, ZKDatabase database) {
        List<Leader.Proposal> entries = new ArrayList<>();
        if (!database.isTxnLogSyncEnabled()) {
            return entries;
        }
        Iterator<Leader.Proposal> log = database.getProposalsFromTxnLog(from, database.calculateTxnLogSizeLimit());
        try {
            long bytes = 0;
            long previous = -1;
            while (log.hasNext() && bytes <= MAX_LOG_BYTES) {
                Leader.Proposal entry = log.next();
                QuorumPacket packet = entry.getQuorumPacket();
                if (packet == null || (previous >= 0 && !follows(previous, packet.getZxid()))) {
                    break;
                }
                previous = packet.getZxid();
                if (previous >= before) {
                    return previous == before ? entries : new ArrayList<>();
                }
                if (previous <= from) {
                    entries.clear();
                    bytes = 0;
                }
                entries.add(entry);
                bytes += Packets.weight(packet);
            }
            return new ArrayList<>();
        } finally {
            if (log instanceof TxnLogProposalIterator open) {
                open.close();
            }
        }
    }

    private static boolean follows(long previous, long next) {
        return next == previous + 1 || (next > previous && ZxidUtils.getCounterFromZxid(next) == 1);
    }

    /** Only the leader of an established epoch has such a zxid, and every later leader has all that came before it. */
    private static boolean isEpochStart(long zxid) {
        return ZxidUtils.getCounterFromZxid(zxid) == 0;
    }
}
