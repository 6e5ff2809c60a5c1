package dev.orca.server.lead;

import dev.orca.cad.Coordinator;
import dev.orca.cad.Mode;
import dev.orca.cad.ReadGate;
import dev.orca.cad.WriteRule;
import dev.orca.saucr.EpochRule.Position;
import dev.orca.saucr.FastQuorum;
import dev.orca.server.config.OrcaConfig;
import dev.orca.server.engine.Clock;
import dev.orca.server.engine.Engine;
import dev.orca.server.engine.Journal;
import dev.orca.server.engine.ModeLog;
import dev.orca.server.engine.Proposal;
import dev.orca.server.engine.Quorums;
import dev.orca.server.engine.Replica;
import dev.orca.server.engine.Role;
import dev.orca.server.engine.Term;
import dev.orca.server.link.Link;
import dev.orca.server.link.Packets;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.server.Request;
import org.apache.zookeeper.server.ServerCnxn;
import org.apache.zookeeper.server.ServerMetrics;
import org.apache.zookeeper.server.quorum.LeaderZooKeeperServer;
import org.apache.zookeeper.server.quorum.QuorumPacket;
import org.apache.zookeeper.server.quorum.QuorumPeer;
import org.apache.zookeeper.server.quorum.flexible.QuorumVerifier;
import org.apache.zookeeper.server.util.ZxidUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The leader's role: carries out the {@link Coordinator}'s decisions. Guarded by the engine. */
public final class Leading implements Role {
    private static final Logger LOG = LoggerFactory.getLogger(Leading.class);
    private static final long STUCK_DISK_NANOS = 2_000_000_000;

    private final Replica replica;
    private final OrcaConfig config;
    private final LeaderZooKeeperServer server;
    private final long self;
    private final Term term;
    private final Engine engine;
    private final EpochGate epochGate;
    private final Membership membership;
    private final Learners learners;
    private final Proposer proposer;
    private final SessionMoves moves;
    private final ModeLog modeLog;

    private @Nullable LeaderSeam seam;
    /** Null until a quorum has synced. */
    private @Nullable Coordinator coordinator;

    private boolean expiring;
    private long expiredThrough;
    private boolean wasFast;

    public Leading(Replica replica, LeaderZooKeeperServer server) throws IOException {
        this.replica = replica;
        this.config = replica.config();
        this.server = server;
        this.self = replica.peer().getMyId();
        this.term = new Term(replica, server, this, config.mode().reads(), true);
        this.engine = term.engine();
        this.epochGate = new EpochGate(replica);
        this.membership = new Membership(replica);
        long maxQueued =
                Math.min(4 * config.maxBacklogBytes(), Runtime.getRuntime().maxMemory() / 8);
        this.learners = new Learners(Math.max(maxQueued, 2 * config.maxBacklogBytes()), this::left);
        this.proposer = new Proposer(this, term);
        this.moves = new SessionMoves(this, proposer);
        this.modeLog = new ModeLog(replica);
    }

    public void attach(LeaderSeam leader) throws IOException {
        seam = leader;
        replica.begin(this);
    }

    /** Waits until enough servers have promised to follow this epoch. */
    public void establishEpoch(long epochStart, Position own) throws IOException, InterruptedException {
        boolean withLoss = epochGate.decide(own);
        if (withLoss) {
            LOG.warn("Resuming from zxid 0x{} with an operator's consent to a loss", Long.toHexString(own.zxid()));
        }
        engine.run(() -> membership.established(epochStart, withLoss));
        replica.roster().save();
        replica.saveRemoval();
        epochGate.establish();
    }

    /** After an accepted loss a lock node may be gone while its holder lives on, so no session may. */
    public void expireSessionsIfOwed() {
        engine.run(() -> {
            expiring = replica.roster().get().expiryOwed();
            if (expiring) {
                for (long session : List.copyOf(
                        server.getZKDatabase().getSessionWithTimeOuts().keySet())) {
                    server.getSessionTracker().setSessionClosing(session);
                    proposer.submit(new Request(null, session, 0, OpCode.closeSession, null, null), null);
                }
            }
        });
    }

    /** A quorum has synced: starts to propose. */
    public void open() {
        try {
            replica.recovery().caughtUp();
        } catch (IOException e) {
            replica.diskFailed(e);
            return;
        }
        engine.run(() -> {
            long epochStart = ZxidUtils.makeZxid(replica.peer().getCurrentEpoch(), 0);
            term.openJournal(epochStart, epochStart);
            coordinator = new Coordinator(
                    self,
                    config.mode(),
                    config.leaseTimes(),
                    Quorums.of(replica.peer().getQuorumVerifier()),
                    new FastQuorum(config.leaseTimes().heartbeat()),
                    epochStart,
                    membership.quietUntil());
            membership.inform(coordinator);
            if (!seam().mayCommit()) {
                coordinator.resign();
            } else if (expiring || !config.mode().equals(Mode.STOCK)) {
                proposer.openEpoch(epochStart, coordinator);
            }
        });
        engine.start(this::propose, this::decide, this::apply, term::serveWaiting, this::send, this::followUp);
    }

    @Override
    public void forward(Request write, int cxid) {
        submit(write, null);
    }

    void submit(Request write, @Nullable Feed origin) {
        proposer.submit(write, origin);
        engine.wake();
    }

    /** A session asks to resume on this server. Any thread may call this. */
    public void resumeHere(ServerCnxn connection, long session, int timeout) {
        engine.run(() -> moves.toLeader(connection, session, timeout));
    }

    /** Sends a ZooKeeper learner this packet once all that it has forwarded so far is durable. */
    void answerInTurn(Feed feed, QuorumPacket answer) {
        proposer.inTurn(() -> {
            if (learners.isCurrent(feed)) {
                coordinator().ask(feed.server(), feed.owed().add(answer, proposer.lastProposed()));
            }
        });
        engine.wake();
    }

    private void propose() throws IOException {
        proposer.proposeWaiting(coordinator());
    }

    private void decide() throws IOException {
        Coordinator decisions = coordinator();
        long now = Clock.now();
        decisions.ask(self, term.gate().question());
        decisions.demand(term.gate().demand());
        Journal journal = term.journal();
        journal.leaderSays(decisions.fast(), now);
        long flushThrough = Math.max(decisions.flushThrough(), term.flushThrough());
        decisions.ownProgress(journal.advance(decisions.writes(), flushThrough, now));
        long leaseTime = term.leaseTime();
        decisions.clockSlipped(term.clockSlip());
        decisions.advance(leaseTime);
    }

    private void apply() {
        Coordinator decisions = coordinator();
        ReadGate gate = term.gate();
        gate.durableThrough(decisions.durable());
        commitThrough(decisions.committed());
        gate.leaseEndsAt(decisions.leaseEnd());
        gate.answered(decisions.answered());
        proposer.settle(decisions);
    }

    private void send() {
        learners.pump(coordinator(), replica.roster().get(), term.leaseTime());
    }

    private void followUp() throws IOException {
        Coordinator decisions = coordinator();
        long now = Clock.now();
        if (proposer.stalledNanos(decisions, now) > STUCK_DISK_NANOS) {
            throw new Term.StepDown("its disk alone has held all writes up for two seconds");
        }
        term.keepHouse(now);
        modeLog.inForce(mode());
        if (expiring) {
            finishExpiry(decisions);
        }
        if (decisions.fast() != wasFast) {
            wasFast = decisions.fast();
            LOG.info("SAUCR is in {} mode", wasFast ? "fast" : "slow");
            engine.wake();
        }
        if (proposer.canPropose()) {
            engine.wake();
        }
        long heartbeat = config.leaseTimes().heartbeat().toNanos();
        boolean busy = proposer.hasBacklog() || term.journal().marked() || decisions.durable() == 0;
        long delay = busy ? heartbeat / TICKS_PER_HEARTBEAT : heartbeat;
        engine.wakeBy(now + (decisions.owesCommit() ? Coordinator.COMMIT_DELAY_NANOS : delay), now);
    }

    private void finishExpiry(Coordinator decisions) {
        if (expiredThrough == 0 && !proposer.hasWaiting()) {
            expiredThrough = proposer.lastProposed();
        }
        if (expiredThrough != 0 && Math.min(decisions.committed(), decisions.persistedByQuorum()) >= expiredThrough) {
            expiring = false;
            membership.sessionsExpired();
            LOG.info("Every session from before the loss has expired");
        }
    }

    private void commitThrough(long zxid) {
        for (Proposal next = term.nextThrough(zxid); next != null; next = term.nextThrough(zxid)) {
            if (next.isReconfig()) {
                activate(next);
            }
            next.request().logLatency(ServerMetrics.getMetrics().QUORUM_ACK_LATENCY);
            ServerMetrics.getMetrics().COMMIT_COUNT.add(1);
            term.applyNext();
        }
    }

    private void activate(Proposal reconfig) {
        QuorumPeer peer = replica.peer();
        QuorumVerifier next = reconfig.request().qv;
        QuorumPeer.QuorumServer me = next.getVotingMembers().get(self);
        boolean stays = me != null && me.addr.equals(peer.getQuorumAddress());
        long leader = stays
                ? self
                : learners.all().stream()
                        .filter(feed -> next.getVotingMembers().containsKey(feed.server()))
                        .max(Comparator.comparingLong(Feed::persisted))
                        .map(Feed::server)
                        .orElse(self);
        reconfig.setNextLeader(leader);
        peer.processReconfig(next, leader, server.getZxid(), true);
        coordinator().reconfigCommitted(Quorums.of(next));
        membership.inform(coordinator());
        if (leader != self) {
            LOG.info("The new configuration hands the lead to server {}", leader);
            coordinator().resign();
        }
        engine.wake();
    }

    private void left(long learner) {
        if (coordinator != null) {
            coordinator.left(learner);
            engine.wake();
        }
    }

    @Override
    public Mode mode() {
        WriteRule writes = coordinator == null ? WriteRule.DISK : coordinator.writes();
        return new Mode(writes, config.mode().reads());
    }

    @Override
    public void describe(Map<String, Object> vitals) {
        if (coordinator != null) {
            vitals.put("orca_active_set_size", config.mode().leased() ? coordinator.activeSetSize() : 0);
            if (config.mode().writes() == WriteRule.SAUCR) {
                vitals.put("orca_saucr_state", coordinator.commitsFromMemory() ? "fast" : "slow");
                vitals.put("orca_saucr_fast", coordinator.commitsFromMemory() ? 1 : 0);
            }
        }
    }

    @Override
    public void sayFarewell() throws InterruptedException {
        List<Feed> feeds = engine.call(learners::all);
        engine.run(() -> {
            if (coordinator != null) {
                coordinator.resign();
                term.gate().leaseEndsAt(0);
                feeds.stream().filter(Feed::isOrca).forEach(feed -> feed.send(Packets.of(Packets.FAREWELL, 0)));
                engine.wake();
            }
        });
        long deadline = Clock.now() / 1_000_000 + FAREWELL_MILLIS;
        for (Feed feed : feeds) {
            Link link = feed.link();
            if (link != null && feed.isOrca()) {
                link.awaitCloseFor(deadline - Clock.now() / 1_000_000);
            }
        }
    }

    @Override
    public void close() {
        engine.stop();
        epochGate.abandon();
        engine.call(learners::all).forEach(feed -> feed.close("this server has stopped leading"));
        term.close();
    }

    @Override
    public Term term() {
        return term;
    }

    boolean isOpen() {
        return coordinator != null;
    }

    Coordinator coordinator() {
        return Objects.requireNonNull(coordinator, "no quorum has synced yet");
    }

    LeaderSeam seam() {
        return Objects.requireNonNull(seam);
    }

    LeaderZooKeeperServer server() {
        return server;
    }

    EpochGate epochGate() {
        return epochGate;
    }

    Membership membership() {
        return membership;
    }

    SessionMoves moves() {
        return moves;
    }

    Learners learners() {
        return learners;
    }
}
