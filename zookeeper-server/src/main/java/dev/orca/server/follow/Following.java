package dev.orca.server.follow;

import dev.orca.cad.Mode;
import dev.orca.cad.ReadGate.Wait;
import dev.orca.server.engine.Clock;
import dev.orca.server.engine.Engine;
import dev.orca.server.engine.ModeLog;
import dev.orca.server.engine.Proposal;
import dev.orca.server.engine.Replica;
import dev.orca.server.engine.Role;
import dev.orca.server.engine.Term;
import dev.orca.server.link.Link;
import dev.orca.server.link.Packets;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import org.apache.zookeeper.server.Request;
import org.apache.zookeeper.server.ServerMetrics;
import org.apache.zookeeper.server.quorum.QuorumPacket;
import org.apache.zookeeper.server.quorum.QuorumZooKeeperServer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The role of a follower or observer once it has synced. Guarded by the engine. */
public final class Following implements Role {
    private static final Logger LOG = LoggerFactory.getLogger(Following.class);
    private static final long IDLE_TICK_NANOS = 1_000_000_000;

    /** A sync from an observer behind this server. */
    private record Relayed(Wait until, Runnable answer) {}

    private final Replica replica;
    private final LearnerSeam seam;
    private final Link link;
    private final Term term;
    private final Engine engine;
    private final Uplink uplink;
    private final ModeLog modeLog;
    private final ArrayDeque<Relayed> relayed = new ArrayDeque<>();
    private long lastLogged;
    private boolean heard;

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
        this.uplink = synced.orcaLeader()
                ? new OrcaUplink(this, link, synced.observer())
                : new ClassicUplink(term, link, seam, synced.observer(), mode);
        this.lastLogged = Math.max(synced.epochStart(), server.getLastProcessedZxid());
        engine.run(() -> term.openJournal(synced.epochStart(), lastLogged));
    }

    /** Starts on the leader's stream, beginning with what was put aside during the sync. */
    void start(List<QuorumPacket> putAside) throws IOException {
        engine.start(this::serveWaiting, () -> uplink.burst(Clock.now()), link::flush, this::followUp);
        putAside.forEach(this::receive);
        link.start(this::receive);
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
                case Packets.REVALIDATE -> seam.sessionRevalidated(packet);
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

    private void log(QuorumPacket packet) throws IOException {
        Proposal proposal = Proposal.parse(packet.getData());
        LeaderSync.checkFollows(lastLogged, proposal.zxid());
        lastLogged = proposal.zxid();
        if (proposal.isReconfig()) {
            replica.peer().setLastSeenQuorumVerifier(proposal.configuration(replica.peer()), true);
        }
        term.log(proposal);
        uplink.logged(proposal.zxid());
        seam.proposed(packet);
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
            // Before the tree changes, or an observer that syncs in between would be sent this twice.
            seam.committed(next.zxid());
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
        seam.activated(zxid, nextLeader);
        term.applyNext();
        if (newRole) {
            // A reconfig commits only once it is durable, so its client can still be answered.
            term.gate().durableThrough(zxid);
            term.serveWaiting();
            throw new Term.StepDown("a reconfig has changed this server's role or its leader");
        }
    }

    private void serveWaiting() {
        term.serveWaiting();
        while (!relayed.isEmpty() && term.gate().ready(relayed.element().until())) {
            relayed.remove().answer().run();
        }
    }

    private void followUp() throws IOException {
        long now = Clock.now();
        link.pause(term.journal().backlogFull());
        term.keepHouse(now);
        if (heard || uplink instanceof ClassicUplink) {
            modeLog.inForce(mode());
        }
        long tick = replica.config().leaseTimes().heartbeat().toNanos() / TICKS_PER_HEARTBEAT;
        engine.wakeBy(now + (term.journal().marked() ? tick : IDLE_TICK_NANOS), now);
    }

    /** Any thread may call this. */
    void send(QuorumPacket packet) {
        link.send(packet);
        engine.wake();
    }

    /** Runs the action once a sync that an observer has just asked for is complete. */
    public void relaySync(Runnable answer) {
        engine.run(() -> {
            relayed.add(new Relayed(term.gate().admitBarrier(), answer));
            engine.wake();
        });
    }

    @Override
    public void forward(Request write) throws IOException {
        seam.forward(write);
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
