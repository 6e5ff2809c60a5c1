package dev.orca.core.role;

import dev.orca.cad.LeaseClock;
import dev.orca.cad.Mode;
import dev.orca.cad.Progress;
import dev.orca.cad.Question;
import dev.orca.cad.ReadGate;
import dev.orca.cad.ReadRule;
import dev.orca.cad.WriteRule;
import dev.orca.core.Host;
import dev.orca.core.Invariant;
import dev.orca.core.Log;
import dev.orca.core.Proposal;
import dev.orca.core.Surroundings;
import dev.orca.core.Zxids;
import dev.orca.core.lane.Lane;
import dev.orca.core.lane.Lanes;
import dev.orca.core.lane.Submission;
import dev.orca.core.lane.Update;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The way of a proposal on one server: into the log, into the tree, and out to the lanes. */
public final class Pipeline {
    private record Pending(Proposal proposal, @Nullable Submission own) {}

    /** A lane's question, and the server's own that answers it. */
    private record Asked(int lane, long ticket, ReadGate.Wait until) {}

    private record Awaited(long zxid, Runnable action) {}

    private final Surroundings around;
    private final Host host;
    private final Log log;
    private final Lanes lanes;

    /** The server's. Each lane has one of its own, which follows this one. */
    private final ReadGate gate;

    private final Journal journal;
    private final Resumptions resumptions;
    private final LeaseClock leaseClock;

    /** Logged and not yet applied. */
    private final ArrayDeque<Pending> pending = new ArrayDeque<>();

    /** Each has a read that waits, so {@code globalOutstandingLimit} bounds them. */
    private final ArrayDeque<Asked> asked = new ArrayDeque<>();

    private final Map<Integer, Long> lastTickets = new HashMap<>();
    private final List<Awaited> awaited = new ArrayList<>();

    private long flushThrough;
    private long toldDurable;
    private long toldLeaseEnd;

    /** Of the last lease that was in force. */
    private long heldUntil;

    private long leaseLapses;
    private @Nullable Mode toldMode;

    /** None without witnesses. */
    private long floor = Zxids.NONE;

    private long lastSnapshotNear;

    /**
     * @param applied the zxid of the tree
     * @param onDisk the log starts after this zxid
     */
    public Pipeline(Surroundings around, ReadRule reads, Log log, Lanes lanes, long applied, long onDisk) {
        this.around = around;
        this.host = around.host();
        this.log = log;
        this.lanes = lanes;
        this.lastSnapshotNear = applied;
        this.gate = new ReadGate(reads, true, applied);
        this.journal = new Journal(log, around.settings(), onDisk);
        this.resumptions = new Resumptions(around, gate, lanes);
        this.leaseClock = new LeaseClock(host.nanos(), host.wallMillis());
    }

    /** Returns false for a write that must go no further. It may have been read while its session resumed elsewhere. */
    public boolean admit(Submission submission) {
        boolean abandoned = submission.write().isAbandoned();
        if (abandoned) {
            drop(submission);
        }
        host.wake();
        return !abandoned;
    }

    public void drop(Submission submission) {
        lanes.tell(new Update.Dropped(submission));
    }

    /** See {@link Lane.Upstream#needs}. */
    public void needs(int lane, Question question, long demand) {
        if (question.ticket() > lastTickets.getOrDefault(lane, 0L)) {
            lastTickets.put(lane, question.ticket());
            ReadGate.Wait until = question.barrier() ? gate.admitBarrier() : gate.admitQuestion();
            asked.add(new Asked(lane, question.ticket(), until));
        }
        gate.demand(demand);
        host.wake();
    }

    public void log(Proposal proposal, @Nullable Submission own) {
        journal.append(proposal);
        lanes.received(proposal);
        pending.add(new Pending(proposal, own));
    }

    /** See {@link Journal#advance}. */
    public Progress advanceJournal(WriteRule writes, long awaitedByOthers, long now) {
        return journal.advance(writes, Math.max(awaitedByOthers, flushThrough), now);
    }

    /** The next proposal to apply, if it is at or below the zxid. */
    public @Nullable Proposal nextThrough(long zxid) {
        Pending next = pending.peek();
        return next != null && next.proposal().zxid() <= zxid ? next.proposal() : null;
    }

    public void applyNext() {
        Pending next = pending.remove();
        Invariant.check(next.proposal().zxid() > gate.applied(), "transactions are applied in order");
        // First, so that replies which need not wait are not held.
        tellDurable();
        gate.applying(next.proposal().zxid());
        lanes.apply(next.proposal(), next.own());
    }

    /** The newest zxid that this server has received. */
    public long lastReceived() {
        return pending.isEmpty() ? gate.applied() : pending.getLast().proposal().zxid();
    }

    /** The newest zxid that is proposed and not applied, among those of this session and of none; or zero. */
    public long lastPendingOf(long session) {
        for (Iterator<Pending> newestFirst = pending.descendingIterator(); newestFirst.hasNext(); ) {
            Proposal proposal = newestFirst.next().proposal();
            if (proposal.session() == session || proposal.session() == 0) {
                return proposal.zxid();
            }
        }
        return 0;
    }

    /** Brings the lanes up to date with the gate. Must come before any other server hears of what has happened. */
    public void publish(Mode inForce) {
        tellDurable();
        tellLease();
        if (!inForce.equals(toldMode)) {
            toldMode = inForce;
            lanes.tell(new Update.InForce(inForce));
        }
        while (!asked.isEmpty() && gate.ready(asked.element().until())) {
            Asked answered = asked.remove();
            lanes.tell(new Update.Answered(answered.lane(), answered.ticket()));
        }
        resumptions.answerReady();
        lanes.publish();
    }

    /** The same, when only the lease can have changed. */
    public void publishLease() {
        if (tellLease()) {
            lanes.publish();
        }
    }

    private boolean tellLease() {
        if (gate.leaseEnd() == toldLeaseEnd) {
            return false;
        }
        toldLeaseEnd = gate.leaseEnd();
        long wallMillis = host.wallMillis();
        long now = leaseClock.now(host.nanos(), wallMillis);
        long left = toldLeaseEnd - now;
        if (left > 0) {
            leaseLapses = lapsesBy(now);
            heldUntil = toldLeaseEnd;
        }
        lanes.tell(new Update.Lease(toldLeaseEnd - leaseClock.slip(), wallMillis + left / 1_000_000));
        return true;
    }

    /** With the one that is under way, if any. */
    private long lapsesBy(long now) {
        return leaseLapses + (heldUntil != 0 && heldUntil < now ? 1 : 0);
    }

    private void tellDurable() {
        if (gate.durable() > toldDurable) {
            toldDurable = gate.durable();
            lanes.tell(new Update.Durable(toldDurable));
        }
    }

    /** Call it at the end of each burst. */
    public void keepHouse() {
        around.self().durableThrough(Math.min(gate.durable(), gate.applied()));
        snapshotIfDue();
        if (!awaited.isEmpty()) {
            long here = Math.min(gate.durable(), journal.progress().persisted());
            List<Awaited> due =
                    awaited.stream().filter(next -> next.zxid() <= here).toList();
            awaited.removeAll(due);
            due.forEach(next -> next.action().run());
        }
    }

    /** A purge keeps the log from the third newest snapshot on, and a witness may need it from the floor on. */
    private void snapshotIfDue() {
        if (floor != Zxids.NONE && floor < lastSnapshotNear && !log.needsSnapshot()) {
            journal.rollEvery(Long.MAX_VALUE);
        } else if (log.snapshotIfDue()) {
            lastSnapshotNear = gate.applied();
        }
    }

    /** @param zxid none once the ensemble has no witness */
    public void floorIs(long zxid) {
        floor = zxid;
        around.self().raiseFloor(zxid);
    }

    /** See {@link ServingRole#whenDurableHere}. */
    public void whenDurableHere(long zxid, Runnable action) {
        flushThrough = Math.max(flushThrough, zxid);
        gate.demand(zxid);
        awaited.add(new Awaited(zxid, action));
        host.wake();
    }

    /** Whether nothing that this server's clients can have been told could be lost. */
    public boolean hasOnlyDurable() {
        return gate.applied() <= gate.durable();
    }

    /** Whether the server must take no more proposals for now. */
    public boolean isFull() {
        return journal.backlogFull() || lanes.isFull();
    }

    /** The time for all that concerns a lease. */
    public long leaseTime() {
        return leaseClock.now(host.nanos(), host.wallMillis());
    }

    /** See {@link LeaseClock#slip}. */
    public long clockSlip() {
        return leaseClock.slip();
    }

    public Condition condition(Mode inForce, Optional<Condition.Lead> lead, Optional<Condition.Holding> holding) {
        long persisted = journal.progress().persisted();
        long now = leaseTime();
        long lapses = gate.gated() ? lapsesBy(now) : 0;
        return new Condition(
                inForce, gate.leased(now), lapses, gate.applied(), persisted, gate.durable(), lead, holding);
    }

    public ReadGate gate() {
        return gate;
    }

    public Journal journal() {
        return journal;
    }

    public Resumptions resumptions() {
        return resumptions;
    }
}
