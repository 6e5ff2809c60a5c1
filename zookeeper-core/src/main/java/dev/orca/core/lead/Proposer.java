package dev.orca.core.lead;

import dev.orca.cad.Coordinator;
import dev.orca.cad.Reserve.Room;
import dev.orca.core.Proposal;
import dev.orca.core.StepDown;
import dev.orca.core.Write;
import dev.orca.core.Zxids;
import dev.orca.core.lane.Submission;
import dev.orca.core.role.Pipeline;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns writes into proposals, as fast as the backlog has room. */
final class Proposer {
    /** A proposal is held parsed as well as serialised. */
    private static final int OVERHEAD_BYTES = 256;

    /** Then the sockets get the thread. */
    private static final int WRITES_IN_A_BURST = 512;

    /** ZooKeeper's check of each looks at all that is uncommitted, and clients' writes must get in between. */
    private static final int EXPIRIES_IN_A_ROUND = 32;

    private sealed interface Waiting {}

    /** @param origin the learner whose client waits, if any */
    private record Asked(
            Write write, @Nullable Submission own, @Nullable Feed origin) implements Waiting {}

    private record Turn(Runnable action) implements Waiting {}

    /** What is kept of a proposal until it is committed, or on a quorum's disks. */
    private record Sent(long zxid, long bytes, @Nullable Feed origin) {}

    private final Epoch epoch;
    private final Pipeline pipeline;
    private final Coordinator coordinator;
    private final Reconfigs reconfigs;
    private final long maxBacklogBytes;
    private final boolean alone;

    /** Bounded by each server's {@code globalOutstandingLimit}. */
    private final ArrayDeque<Waiting> waiting = new ArrayDeque<>();

    /** At most one for each session. */
    private final ArrayDeque<Write> expiries = new ArrayDeque<>();

    private final ArrayDeque<Sent> uncommitted = new ArrayDeque<>();
    private final ArrayDeque<Sent> backlog = new ArrayDeque<>();

    /** A reconfig that waits for its configuration to be stored. */
    private @Nullable Proposal prepared;

    private boolean halted;
    private long stalledSince;
    private long backlogBytes;
    private long proposedBytes;
    private long lastProposed;
    private long lastExpiry;

    /** @param alone a standalone server has no election that could give it fresh zxids, and counts on as ZooKeeper does */
    Proposer(Epoch epoch, Pipeline pipeline, Coordinator coordinator, Reconfigs reconfigs, boolean alone) {
        this.epoch = epoch;
        this.pipeline = pipeline;
        this.coordinator = coordinator;
        this.reconfigs = reconfigs;
        this.maxBacklogBytes = epoch.around().settings().maxBacklogBytes();
        this.alone = alone;
    }

    void submit(Write write, @Nullable Submission own, @Nullable Feed origin) {
        waiting.add(new Asked(write, own, origin));
    }

    /** A write that no client waits for. */
    void submitOwn(Write write) {
        if (write.closesSession()) {
            expiries.add(write);
        } else {
            submit(write, null, null);
        }
    }

    /** Runs the action after the writes that wait now are proposed, and before any later one is. */
    void inTurn(Runnable action) {
        waiting.add(new Turn(action));
    }

    /** None of the session's writes that wait now will take effect. Returns whether there are any. */
    boolean disown(long session) {
        boolean any = false;
        for (Waiting next : waiting) {
            if (next instanceof Asked asked
                    && asked.write().session() == session
                    && !asked.write().opensSession()) {
                asked.write().disown();
                any = true;
            }
        }
        return any;
    }

    /** Proposes nothing from now on. */
    void halt() {
        halted = true;
    }

    boolean hasWaiting() {
        return !waiting.isEmpty();
    }

    boolean canPropose() {
        return ((!waiting.isEmpty() && reserveHas(Room.WRITES)) || expiriesDue())
                && hasRoom()
                && !epoch.feeds().isOverloaded();
    }

    private boolean expiriesDue() {
        return !expiries.isEmpty() && coordinator.committed() >= lastExpiry && reserveHas(Room.SESSIONS);
    }

    private boolean reserveHas(Room needed) {
        return coordinator.feeding().room(backlogBytes).compareTo(needed) >= 0;
    }

    /**
     * Nothing follows a reconfig until it is in force. A joiner could otherwise get ahead of the old voters without
     * knowing that it votes: it would outrank every leader, and never be elected.
     */
    private boolean hasRoom() {
        return backlogBytes <= maxBacklogBytes
                && prepared == null
                && !reconfigs.pending()
                && mayPropose()
                && !pipeline.isFull();
    }

    private boolean mayPropose() {
        return !halted && coordinator.mayPropose();
    }

    long lastProposed() {
        return lastProposed;
    }

    /** The zxid of a write of this session that can no longer be failed, and is not proposed yet; or zero. */
    long lastPreparedOf(long session) {
        return prepared != null && prepared.session() == session ? prepared.zxid() : 0;
    }

    void proposeWaiting() {

        if (expiriesDue()) {
            for (int left = EXPIRIES_IN_A_ROUND; left > 0 && !expiries.isEmpty() && hasRoom(); left--) {
                prepare(new Asked(expiries.remove(), null, null));
                lastExpiry = lastProposed;
            }
        }
        int most = epoch.feeds().isOverloaded() ? 1 : WRITES_IN_A_BURST;
        for (int left = most; left > 0 && !waiting.isEmpty() && hasRoom(); left--) {
            if (!reserveHas(Room.WRITES)) {
                proposePastFullReserve();
                return;
            }
            Waiting next = waiting.remove();
            if (next instanceof Asked asked) {
                prepare(asked);
            } else if (next instanceof Turn turn) {
                turn.action().run();
            }
        }
    }

    /**
     * Lets an operator open a session and reconfigure, ahead of other sessions' writes. Only through this server: a learner
     * may need the commits of all its writes in the order in which it sent them.
     */
    private void proposePastFullReserve() {
        if (hasBacklog()) {
            // The backlog counts against the reserve until it is on disk.
            coordinator.needOnDisk(lastProposed);
        }
        Set<Long> held = new HashSet<>();
        for (Iterator<Waiting> rest = waiting.iterator(); rest.hasNext() && hasRoom(); ) {
            if (rest.next() instanceof Asked asked) {
                Write write = asked.write();
                boolean fits = write.reconfigures()
                        || ((write.opensSession() || write.closesSession()) && reserveHas(Room.SESSIONS));
                if (asked.own() != null && write.isAbandoned()) {
                    rest.remove();
                    pipeline.drop(asked.own());
                } else if (fits && asked.origin() == null && !held.contains(write.session())) {
                    rest.remove();
                    prepare(asked);
                } else {
                    held.add(write.session());
                }
            }
        }
    }

    private void prepare(Asked asked) {
        Proposal proposal =
                asked.write().prepare(Math.max(lastProposed, pipeline.gate().applied()));
        if (proposal == null) {
            if (asked.own() != null) {
                pipeline.drop(asked.own());
            }
            return;
        }
        byte[] text = proposal.configuration();
        if (text == null) {
            propose(proposal, asked.own(), asked.origin());
            boolean foreign =
                    asked.origin() != null && !asked.origin().learner().isOrca();
            if (coordinator.writes().acknowledgesEarly()
                    && (foreign || asked.write().needsDurability(proposal))) {
                // The flush can travel with the proposal, since the reply is sure to wait for it.
                coordinator.demand(proposal.zxid());
            }
            return;
        }
        prepared = proposal;
        epoch.disk().inOrder(store -> store.proposeConfiguration(text), configuration -> {
            prepared = null;
            if (mayPropose()) {
                reconfigs.proposed(propose(proposal, asked.own(), asked.origin()), configuration);
            }
            epoch.around().host().wake();
        });
    }

    /** Records which zxids were lost, and moves every server past them, so that none refuses a client that has one. */
    void openEpoch(long epochStart) {
        propose(epoch.around().database().openEpoch(epochStart, pipeline.gate().applied()), null, null);
    }

    private Window.Slot propose(Proposal proposal, @Nullable Submission own, @Nullable Feed origin) {
        long zxid = proposal.zxid();
        if (Zxids.counter(zxid) == Zxids.LAST_COUNTER && !alone) {
            throw new StepDown("this epoch has run out of zxids");
        }
        lastProposed = zxid;
        coordinator.proposed(zxid);
        pipeline.log(proposal, own);
        Sent sent = new Sent(zxid, proposal.bytes().length + OVERHEAD_BYTES, origin);
        uncommitted.add(sent);
        backlog.add(sent);
        backlogBytes += sent.bytes();
        proposedBytes += proposal.bytes().length;
        if (backlogBytes > maxBacklogBytes / 2) {
            // A log counts only its own bytes, so for small writes it would see no reason to flush.
            coordinator.needOnDisk(zxid);
        }
        return epoch.feeds().propose(proposal);
    }

    /** Lets go of what has been committed, and of what a quorum has on disk. */
    void settle() {
        while (!uncommitted.isEmpty() && uncommitted.element().zxid() <= coordinator.committed()) {
            Feed origin = uncommitted.remove().origin();
            if (origin != null) {
                coordinator.urge(origin.server());
                epoch.feeds().call(origin);
            }
        }
        long settled = Math.min(coordinator.committed(), coordinator.persistedByQuorum());
        while (!backlog.isEmpty() && backlog.element().zxid() <= settled) {
            backlogBytes -= backlog.remove().bytes();
        }
    }

    /** For how long this server's own disk has been all that holds new writes or learners up. */
    long stalledNanos(long now) {
        boolean storing = prepared != null || reconfigs.activating() || epoch.isStoring();
        boolean stalled = storing
                || ((!waiting.isEmpty() || !expiries.isEmpty())
                        && pipeline.journal().backlogFull()
                        && coordinator.persistedByQuorum() >= lastProposed);
        if (!stalled) {
            stalledSince = 0;
            return 0;
        }
        if (stalledSince == 0) {
            stalledSince = now;
        }
        return now - stalledSince;
    }

    long proposedBytes() {
        return proposedBytes;
    }

    boolean hasBacklog() {
        return !backlog.isEmpty();
    }
}
