package dev.orca.cad;

import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongFunction;
import java.util.function.LongUnaryOperator;

/**
 * When a leader sends records to its witnesses: only while the data voters alone are too few for the write rule.
 *
 * <p>No safety rests on this. A witness that is not fed acknowledges nothing new, like a voter that is down.
 */
public final class Feeding {
    private static final int LATE_AFTER_HEARTBEATS = 2;
    private static final int FED_FOR_HEARTBEATS = 10;

    /**
     * What the commits of one moment wait for.
     *
     * @param onDisk the zxid that the voters have been told to flush, or flush by themselves
     */
    record Due(Quorum quorum, WriteRule writes, long proposed, long onDisk, boolean reconfig) {}

    private final long self;
    private final Map<Long, LearnerView> learners;
    private final LongFunction<Progress> progressOf;
    private final MemoryQuorum memoryQuorum;
    private final long heartbeatNanos;
    private final Arrears disks = new Arrears();
    private final Arrears receipts = new Arrears();

    /** Kept for one that is away while it is needed, or each return would let another backlog into it. */
    private final Map<Long, Reserve> reserves = new TreeMap<>();

    private Set<Long> voters = Set.of();
    private long dueOnDisk;
    private long onDataDisks;
    private long wantedOnDataDisks;
    private long neededUntil;
    private long usefulUntil;
    /** Nothing commits without a witness right now. */
    private boolean lacking;

    private boolean needed;
    private boolean useful;
    private boolean reconfig;

    Feeding(
            long self,
            Map<Long, LearnerView> learners,
            LongFunction<Progress> progressOf,
            MemoryQuorum memoryQuorum,
            long heartbeatNanos) {
        this.self = self;
        this.learners = learners;
        this.progressOf = progressOf;
        this.memoryQuorum = memoryQuorum;
        this.heartbeatNanos = heartbeatNanos;
    }

    /** A learner that has joined is a witness, and holds this. Must come before its first acknowledgement counts. */
    public void holds(long server, Reserve reserve) {
        LearnerView learner = learners.get(server);
        if (learner != null) {
            learner.witness = true;
            reserves.put(server, reserve);
        }
    }

    void advance(Due due, long now) {
        if (reserves.isEmpty()) {
            lacking = false;
            needed = false;
            return;
        }
        Quorum quorum = due.quorum();
        voters = quorum.voters();
        reconfig = due.reconfig();
        onDataDisks = onDataDisks(quorum);
        dueOnDisk = Math.max(dueOnDisk, due.onDisk());
        long received = quorum.highest(server -> ofData(server).received());
        long lateNanos =
                Math.max(disks.ageNanos(onDataDisks, dueOnDisk, now), receipts.ageNanos(received, due.proposed(), now));
        LongUnaryOperator present = server -> isPresentDataVoter(server, now) ? 1 : 0;
        long until = now + heartbeatNanos * FED_FOR_HEARTBEATS;
        lacking = quorum.highest(present) == 0 || lateNanos > heartbeatNanos * LATE_AFTER_HEARTBEATS;
        if (lacking) {
            neededUntil = until;
        }
        if (due.writes() == WriteRule.SAUCR
                && memoryQuorum.safeThrough(quorum, present) < memoryQuorum.safeThrough(quorum, server -> 1)) {
            usefulUntil = until;
        }
        needed = now < neededUntil;
        useful = now < usefulUntil;
        reserves.keySet().removeIf(server -> !isWitness(server) && (!needed || learners.containsKey(server)));
        // A witness that commits in the data voters' place leaves them no other reason to flush.
        if (reconfig || (onDataDisks >= wantedOnDataDisks && (needed || anyIsHalfFull()))) {
            wantedOnDataDisks = due.proposed();
        }
    }

    private boolean anyIsHalfFull() {
        for (Reserve reserve : reserves.values()) {
            if (reserve.usedBytes() > reserve.limitBytes() / 2) {
                return true;
            }
        }
        return false;
    }

    /** The highest zxid that a quorum made of data voters alone has on disk. */
    long onDataDisks(Quorum quorum) {
        return quorum.highest(server -> ofData(server).persisted());
    }

    private Progress ofData(long server) {
        return isWitness(server) ? Progress.NONE : progressOf.apply(server);
    }

    private boolean isWitness(long server) {
        LearnerView learner = learners.get(server);
        return learner != null && learner.witness;
    }

    private boolean isPresentDataVoter(long server, long now) {
        LearnerView learner = learners.get(server);
        return server == self
                || (learner != null
                        && !learner.witness
                        && learner.silentNanos(now) <= heartbeatNanos * LATE_AFTER_HEARTBEATS);
    }

    /** The zxid that data voters must flush so that the floor moves; zero for none. */
    long flushThrough() {
        return hasWitnesses() && wantedOnDataDisks > onDataDisks ? wantedOnDataDisks : 0;
    }

    public boolean hasWitnesses() {
        return !reserves.isEmpty();
    }

    /** Whether this learner is sent records now. All but witnesses always are. */
    public boolean feeds(long server) {
        Reserve reserve = reserves.get(server);
        if (reserve == null || !isWitness(server) || reconfig) {
            return true;
        }
        return voters.contains(server) && (lacking || ((needed || useful) && reserve.bytesForWrites() > 0));
    }

    /** Whether commits have lately depended on a witness. One that is fed only for SAUCR's fast mode is not needed. */
    public boolean needed() {
        return needed;
    }

    /** The voting witness that has the least room. */
    public Optional<Map.Entry<Long, Reserve>> fullest() {
        return reserves.entrySet().stream()
                .filter(witness -> voters.contains(witness.getKey()))
                .min(Comparator.comparingDouble(
                        witness -> -(double) witness.getValue().usedBytes()
                                / witness.getValue().limitBytes()));
    }

    /** @param pendingBytes proposed, and perhaps not counted by the witnesses yet */
    public Reserve.Room room(long pendingBytes) {
        Reserve.Room least = Reserve.Room.WRITES;
        if (lacking) {
            for (Map.Entry<Long, Reserve> witness : reserves.entrySet()) {
                Reserve.Room room = witness.getValue().roomBeside(pendingBytes);
                least = voters.contains(witness.getKey()) && room.compareTo(least) < 0 ? room : least;
            }
        }
        return least;
    }
}
