package dev.orca.server.lead;

import dev.orca.cad.Coordinator;
import dev.orca.cad.Mode;
import dev.orca.core.Zxids;
import dev.orca.server.engine.EpochEnds;
import dev.orca.server.engine.Proposal;
import dev.orca.server.engine.Quorums;
import dev.orca.server.engine.Term;
import dev.orca.server.request.DurableWrites;
import java.io.IOException;
import java.util.ArrayDeque;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.server.InlinePrep;
import org.apache.zookeeper.server.Request;
import org.apache.zookeeper.server.ServerMetrics;
import org.jspecify.annotations.Nullable;

/** Turns writes into proposals, as fast as the backlog has room. Guarded by the engine. */
final class Proposer {
    private sealed interface Waiting {}

    /** @param origin the learner whose client waits, if any */
    private record Write(Request request, @Nullable Feed origin) implements Waiting {}

    private record Turn(Runnable action) implements Waiting {}

    /** Owns no session, so ZooKeeper fails its writes as those of a session that has moved. */
    static final Object FORMER_OWNER = new Object();

    /** What is kept of a proposal until it is committed, or on a quorum's disks. */
    private record Sent(long zxid, long bytes, @Nullable Feed origin) {}

    private final Leading leading;
    private final Term term;
    private final InlinePrep prep;
    private final DurableWrites durableWrites;
    private final long maxBacklogBytes;
    /** Bounded by each server's {@code globalOutstandingLimit}. */
    private final ArrayDeque<Waiting> waiting = new ArrayDeque<>();

    private final ArrayDeque<Sent> uncommitted = new ArrayDeque<>();
    private final ArrayDeque<Sent> backlog = new ArrayDeque<>();
    private long stalledSince;
    private long backlogBytes;
    private long lastProposed;

    Proposer(Leading leading, Term term) {
        this.leading = leading;
        this.term = term;
        boolean stock = term.replica().config().mode().equals(Mode.STOCK);
        this.prep = new InlinePrep(leading.server(), new SystemNodes(!stock));
        this.durableWrites =
                new DurableWrites(leading.server(), term.replica().config().durablePaths());
        this.maxBacklogBytes = term.replica().config().maxBacklogBytes();
    }

    void submit(Request write, @Nullable Feed origin) {
        waiting.add(new Write(write, origin));
    }

    /** Runs the action after the writes that wait now are proposed, and before any later one is. */
    void inTurn(Runnable action) {
        waiting.add(new Turn(action));
    }

    /** None of the session's writes that wait now will take effect. Returns whether there are any. */
    boolean disown(long session) {
        boolean any = false;
        for (Waiting next : waiting) {
            if (next instanceof Write write
                    && write.request().sessionId == session
                    && write.request().type != OpCode.createSession) {
                write.request().setOwner(FORMER_OWNER);
                any = true;
            }
        }
        return any;
    }

    boolean hasWaiting() {
        return !waiting.isEmpty();
    }

    private boolean hasRoom() {
        return backlogBytes <= maxBacklogBytes && !term.journal().backlogFull();
    }

    boolean canPropose() {
        return !waiting.isEmpty() && hasRoom() && leading.coordinator().mayPropose();
    }

    long lastProposed() {
        return lastProposed;
    }

    void proposeWaiting(Coordinator coordinator) throws IOException {
        while (canPropose()) {
            Waiting next = waiting.remove();
            if (next instanceof Turn turn) {
                turn.action().run();
            } else if (next instanceof Write write) {
                byte[] bytes = prep.prepare(write.request(), lastProposed);
                if (bytes != null) {
                    propose(new Proposal(write.request(), bytes), write.origin(), coordinator);
                }
            }
        }
    }

    /** Records which zxids were lost, and moves every server past them, so that none refuses a client that has one. */
    void openEpoch(long epochStart, Coordinator coordinator) throws IOException {
        Request opening = prep.own(EpochEnds.opening(
                leading.server().getZKDatabase(), epochStart, term.gate().applied()));
        propose(new Proposal(opening, opening.getSerializeData()), null, coordinator);
    }

    private void propose(Proposal proposal, @Nullable Feed origin, Coordinator coordinator) throws IOException {
        long zxid = proposal.zxid();
        if (Zxids.counter(zxid) == Zxids.LAST_COUNTER) {
            throw new Term.StepDown("this epoch has run out of zxids");
        }
        lastProposed = zxid;
        coordinator.proposed(zxid);
        if (proposal.isReconfig()) {
            term.replica().peer().setLastSeenQuorumVerifier(proposal.request().qv, true);
            coordinator.reconfigProposed(zxid, Quorums.of(proposal.request().qv));
        }
        if (coordinator.writes().acknowledgesEarly()
                && ((origin != null && !origin.isOrca()) || durableWrites.includes(proposal.request()))) {
            // The flush can travel with the proposal, since the reply is sure to wait for it.
            coordinator.demand(zxid);
        }
        term.log(proposal);
        leading.learners().propose(proposal);
        // A reconfig fills the backlog, so that nothing follows it until it commits. A joiner could otherwise get
        // ahead of the old voters without knowing that it votes: it would outrank every leader, and never be elected.
        Sent sent = new Sent(zxid, proposal.isReconfig() ? maxBacklogBytes + 1 : Feed.weight(proposal), origin);
        uncommitted.add(sent);
        backlog.add(sent);
        backlogBytes += sent.bytes();
        leading.seam().proposed(zxid, proposal.bytes().length);
        ServerMetrics.getMetrics().PROPOSAL_COUNT.add(1);
    }

    /** Lets go of what has been committed, and of what a quorum has on disk. */
    void settle(Coordinator coordinator) {
        while (!uncommitted.isEmpty() && uncommitted.element().zxid() <= coordinator.committed()) {
            Feed origin = uncommitted.remove().origin();
            if (origin != null) {
                coordinator.urge(origin.server());
            }
        }
        long settled = Math.min(coordinator.committed(), coordinator.persistedByQuorum());
        while (!backlog.isEmpty() && backlog.element().zxid() <= settled) {
            backlogBytes -= backlog.remove().bytes();
        }
    }

    /** For how long this server's own disk has been all that holds new writes up. */
    long stalledNanos(Coordinator coordinator, long now) {
        if (waiting.isEmpty() || !term.journal().backlogFull() || coordinator.persistedByQuorum() < lastProposed) {
            stalledSince = 0;
            return 0;
        }
        if (stalledSince == 0) {
            stalledSince = now;
        }
        return now - stalledSince;
    }

    boolean hasBacklog() {
        return !backlog.isEmpty();
    }
}
