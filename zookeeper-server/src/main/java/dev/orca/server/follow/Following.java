package dev.orca.server.follow;

import dev.orca.cad.Mode;
import dev.orca.server.engine.Clock;
import dev.orca.server.engine.Engine;
import dev.orca.server.engine.ModeLog;
import dev.orca.server.engine.Proposal;
import dev.orca.server.engine.Replica;
import dev.orca.server.engine.Role;
import dev.orca.server.engine.Term;
import dev.orca.server.link.Link;
import dev.orca.server.link.Packets;
import dev.orca.server.request.Resumptions.Settlement;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.zookeeper.server.Request;
import org.apache.zookeeper.server.ServerCnxn;
import org.apache.zookeeper.server.ServerMetrics;
import org.apache.zookeeper.server.quorum.LearnerHandler;
import org.apache.zookeeper.server.quorum.QuorumPacket;
import org.apache.zookeeper.server.quorum.QuorumZooKeeperServer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The role of a follower or observer once it has synced. Guarded by the engine. */
public final class Following implements Role {
    private static final Logger LOG = LoggerFactory.getLogger(Following.class);
    private static final long IDLE_TICK_NANOS = 1_000_000_000;

    private final Replica replica;
    private final LearnerSeam seam;
    private final Link link;
    private final Term term;
    private final Engine engine;
    private final Uplink uplink;
    private final ModeLog modeLog;
    private final ObserverRelay relay;
    private final boolean observerMaster;

    /** The tree from the sync may be ahead of the durable index, and must not be shown before that has caught up. */
    private final long mustBeDurable;

    private long lastLogged;
    private boolean heard;
    private long renewSessionsAt;

    Following(Replica replica, QuorumZooKeeperServer server, LearnerSeam seam, Link link, Synced synced) {
        this.replica = replica;
        this.seam = seam;
        this.link = link;
        // ZooKeeper's leader grants no leases. An observer master may stand for either kind of leader.
        boolean behindMaster = synced.observer() && replica.peer().getObserverMasterPort() > 0;
        Mode mode = synced.orcaLeader() || behindMaster ? replica.config().mode() : Mode.STOCK;
        this.term = new Term(replica, server, this, mode.reads(), false);
        this.engine = term.engine();
        this.modeLog = new ModeLog(replica);
        this.relay = new ObserverRelay(term.gate());
        this.observerMaster = !synced.observer() && replica.peer().getObserverMasterPort() > 0;
        // No gate stands between this tree and local reads, or the observers that copy it.
        boolean durableOnly = (observerMaster || !mode.leased())
                && !mode.weak()
                && synced.leaderMode().writes().acknowledgesEarly();
        this.mustBeDurable = durableOnly ? term.gate().applied() : 0;
        this.uplink = synced.orcaLeader()
                ? new OrcaUplink(this, link, synced.observer(), durableOnly)
                : new ClassicUplink(term, link, synced.observer(), mode);
        this.lastLogged = Math.max(synced.epochStart(), server.getLastProcessedZxid());
        engine.run(() -> term.openJournal(synced.epochStart(), lastLogged));
    }

    /** Starts on the leader's stream, beginning with what was put aside during the sync. */
    void start(List<QuorumPacket> putAside) throws IOException {
        engine.start(this::serveWaiting, () -> uplink.burst(Clock.now()), link::flush, this::followUp);
        putAside.forEach(this::receive);
        link.start(this::receive);
    }

    /** Whether the tree may be shown to clients and observers. Any thread may call this. */
    boolean mayServe() {
        return engine.call(() -> term.gate().durable() >= mustBeDurable);
    }

    private void receive(QuorumPacket packet) {
        engine.run(() -> {
            switch (packet.getType()) {
                case Packets.PROPOSAL -> log(packet);
                case Packets.COMMIT -> commit(packet.getZxid());
                case Packets.COMMIT_AND_ACTIVATE ->
                    activate(packet.getZxid(), Packets.data(packet, Long.BYTES).getLong());
                case Packets.INFORM -> {
                    log(packet);
                    commit(packet.getZxid());
                }
                case Packets.INFORM_AND_ACTIVATE -> {
                    ByteBuffer data = Packets.data(packet, Long.BYTES);
                    byte[] txn = Packets.informedTxn(packet);
                    log(Packets.of(Packets.PROPOSAL, packet.getZxid(), txn));
                    activate(packet.getZxid(), data.getLong());
                }
                case Packets.PING -> seam.answerPing(packet);
                case Packets.REVALIDATE -> sessionRevalidated(packet);
                default -> {
                    if (!uplink.receive(packet)) {
                        LOG.warn("Ignoring a packet of type {} from the leader", packet.getType());
                    }
                    heard = true;
                }
            }
            engine.wake();
        });
    }

    private void sessionRevalidated(QuorumPacket verdict) throws IOException {
        ByteBuffer data = Packets.data(verdict, Packets.VERDICT_BYTES);
        long session = data.getLong();
        boolean valid = data.get() != 0;
        Engine.Step deliver = () -> seam.sessionRevalidated(verdict);
        if (observerMaster) {
            if (!valid) {
                relay.expired(session);
            }
            // It may be for a ZooKeeper observer, which would pass it on to its client at once.
            relay.afterBarrier(deliver);
        } else if (uplink instanceof OrcaUplink && data.remaining() >= Long.BYTES) {
            term.resumptions().settled(new Settlement(verdict.getZxid(), data.getLong()), deliver);
        } else {
            deliver.run();
        }
    }

    private void log(QuorumPacket packet) throws IOException {
        Proposal proposal = Proposal.parse(packet.getData());
        LeaderSync.checkFollows(lastLogged, proposal.zxid());
        lastLogged = proposal.zxid();
        if (proposal.isReconfig()) {
            replica.peer().setLastSeenQuorumVerifier(proposal.configuration(replica.peer()), true);
        }
        term.log(proposal);
        uplink.logged(proposal.zxid());

        ServerMetrics.getMetrics().LEARNER_PROPOSAL_RECEIVED_COUNT.add(1);
        proposal.request().logLatency(ServerMetrics.getMetrics().PROPOSAL_LATENCY);
    }

    private void commit(long zxid) throws IOException {
        uplink.committed(zxid);
        commitThrough(zxid);
    }

    void commitThrough(long zxid) throws IOException {
        if (zxid > lastLogged) {
            throw new IOException("the leader committed 0x%x, but has sent only 0x%x".formatted(zxid, lastLogged));
        }
        for (Proposal next = term.nextThrough(zxid); next != null; next = term.nextThrough(zxid)) {
            relay.committing(next.request());
            // Before the tree changes, or an observer that syncs in between would be sent this twice.
            seam.committed(next);
            ServerMetrics.getMetrics().LEARNER_COMMIT_RECEIVED_COUNT.add(1);
            next.request().logLatency(ServerMetrics.getMetrics().COMMIT_PROPAGATION_LATENCY);
            term.applyNext();
        }
    }

    private void activate(long zxid, long nextLeader) throws IOException {
        uplink.committed(zxid);
        commitThrough(zxid - 1);
        Proposal reconfig = term.nextThrough(zxid);
        if (reconfig == null || !reconfig.isReconfig()) {
            throw new IOException("the leader activated 0x%x, which is no pending reconfig".formatted(zxid));
        }
        // This server may no longer be a voter, whom the next leader would wait for.
        term.gate().leaseEndsAt(0);
        boolean newRole =
                replica.peer().processReconfig(reconfig.configuration(replica.peer()), nextLeader, zxid, true);
        relay.committing(reconfig.request());
        seam.activated(reconfig, nextLeader);
        term.applyNext();
        if (newRole) {
            // A reconfig commits only once it is durable, so its client can still be answered.
            term.gate().durableThrough(zxid);
            term.serveWaiting();
            throw new Term.StepDown("a reconfig has changed this server's role or its leader");
        }
    }

    private void serveWaiting() throws IOException {
        term.serveWaiting();
        relay.answerReady();
    }

    private void followUp() throws IOException {
        long now = Clock.now();
        boolean paused = term.journal().backlogFull();
        link.pause(paused);
        if (paused) {
            renewSessions(now);
        }
        term.keepHouse(now);
        if (heard || uplink instanceof ClassicUplink) {
            modeLog.inForce(mode());
        }
        long tick = replica.config().leaseTimes().heartbeat().toNanos() / TICKS_PER_HEARTBEAT;
        engine.wakeBy(now + (term.journal().marked() ? tick : IDLE_TICK_NANOS), now);
    }

    /** The leader's pings lie unread, while clients get theirs answered and so see no reason to move. */
    private void renewSessions(long now) throws IOException {
        if (now >= renewSessionsAt) {
            renewSessionsAt = now + TimeUnit.MILLISECONDS.toNanos(replica.peer().getTickTime()) / 2;
            seam.answerPing(Packets.of(Packets.PING, 0));
        }
        engine.wakeBy(renewSessionsAt, now);
    }

    /** Any thread may call this. */
    void send(QuorumPacket packet) {
        if (packet.getType() == Packets.REVALIDATE) {
            engine.run(() -> askToResume(packet));
        } else {
            link.send(packet);
        }
        engine.wake();
    }

    private void askToResume(QuorumPacket question) throws IOException {
        if (observerMaster) {
            // ZooKeeper passes an observer's question on from that observer's handler, which is a thread.
            Object owner = Thread.currentThread() instanceof LearnerHandler observer ? observer : ServerCnxn.me;
            relay.resuming(Packets.data(question, Long.BYTES).getLong(), owner);
        }
        link.send(Packets.of(Packets.REVALIDATE, term.resumptions().stamp(), question.getData()));
    }

    /** Runs the action once a sync that an observer has just asked for is complete. */
    public void relaySync(Runnable answer) {
        engine.run(() -> {
            relay.afterBarrier(answer::run);
            engine.wake();
        });
    }

    /** Forwards an observer's write. Any thread may call this. */
    public void relayWrite(Request write) {
        engine.run(() -> {
            relay.forwarding(write);
            forward(write, write.cxid);
        });
    }

    @Override
    public void forward(Request write, int cxid) {
        send(Forwarded.packet(write, cxid, relay.hasMoved(write)));
    }

    @Override
    public Mode mode() {
        return uplink.mode();
    }

    @Override
    public void describe(Map<String, Object> vitals) {}

    @Override
    public void sayFarewell() throws InterruptedException {
        if (engine.call(uplink::handBack)) {
            engine.wake();
            link.awaitCloseFor(FAREWELL_MILLIS);
        }
    }

    @Override
    public void close() {
        engine.stop();
        link.close("this server has left its role");
        term.close();
    }

    @Override
    public Term term() {
        return term;
    }

    Link link() {
        return link;
    }

    long lastLogged() {
        return engine.call(() -> lastLogged);
    }
}
