package org.apache.zookeeper.server.quorum;

import dev.orca.server.lead.LeaderSeam;
import dev.orca.server.lead.LearnerSession;
import dev.orca.server.link.Handshake;
import dev.orca.server.link.TimedPing;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.net.Socket;
import java.util.Map;
import org.apache.zookeeper.metrics.Summary;
import org.apache.zookeeper.server.ServerMetrics;
import org.apache.zookeeper.server.quorum.QuorumPeer.LearnerType;
import org.jspecify.annotations.NullMarked;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps ZooKeeper's authentication and books, and leaves the rest to {@link LearnerSession}. Internal to Orca. */
@NullMarked
final class OrcaLearnerHandler extends LearnerHandler implements LeaderSeam.Handler {
    private static final Logger LOG = LoggerFactory.getLogger(OrcaLearnerHandler.class);

    private final OrcaLeader leader;
    private final LearnerSession session;
    private volatile LearnerType type = LearnerType.PARTICIPANT;

    private OrcaLearnerHandler(Socket socket, BufferedInputStream input, OrcaLeader leader) throws IOException {
        super(socket, input, leader);
        this.leader = leader;
        this.session = new LearnerSession(leader.role(), leader, this, new Handshake(socket, input));
    }

    /** Stands in for the constructor call in the leader's acceptor. */
    static LearnerHandler create(Socket socket, BufferedInputStream input, LearnerMaster master) throws IOException {
        return master instanceof OrcaLeader orca
                ? new OrcaLearnerHandler(socket, input, orca)
                : new LearnerHandler(socket, input, master);
    }

    @Override
    public void run() {
        String reason = "an error";
        try {
            tickOfNextAckDeadline = leader.getTickOfInitialAckDeadline();
            leader.addLearnerHandler(this);
            reason = session.run();
        } catch (IOException | InterruptedException e) {
            reason = e.toString();
        } catch (Exception e) {
            LOG.error("Could not serve the learner at {}", getRemoteAddress(), e);
        } finally {
            LOG.info("The connection to server {} at {} ended: {}", sid, getRemoteAddress(), reason);
            shutdown();
        }
    }

    @Override
    public void identified(long server, boolean observer) {
        sid = server;
        type = observer ? LearnerType.OBSERVER : LearnerType.PARTICIPANT;
        leader.registerLearnerHandlerBean(this, sock);
    }

    @Override
    public void forwarding() {
        leader.startForwarding(this, Long.MAX_VALUE);
    }

    @Override
    public AutoCloseable beginSync(boolean snapshot) throws IOException, InterruptedException {
        LearnerSyncThrottler slots =
                snapshot ? leader.getLearnerSnapSyncThrottler() : leader.getLearnerDiffSyncThrottler();
        Summary inFlight = snapshot
                ? ServerMetrics.getMetrics().INFLIGHT_SNAP_COUNT
                : ServerMetrics.getMetrics().INFLIGHT_DIFF_COUNT;
        try {
            slots.beginSync(type != LearnerType.OBSERVER);
        } catch (SyncThrottleException e) {
            throw new IOException(e.getMessage(), e);
        }
        inFlight.add(slots.getSyncInProgress());
        return () -> {
            slots.endSync();
            inFlight.add(slots.getSyncInProgress());
        };
    }

    @Override
    public void received(QuorumPacket packet) {
        tickOfNextAckDeadline = leader.getTickOfNextAckDeadline();
        packetsReceived.incrementAndGet();
        if (packet.getType() == Leader.REQUEST) {
            requestsReceived.incrementAndGet();
        }
    }

    @Override
    public void sent(QuorumPacket packet) {
        packetsSent.incrementAndGet();
        if (packet.getType() != Leader.PING && packet.getZxid() > 0) {
            lastZxid = packet.getZxid();
        }
    }

    @Override
    public LearnerType getLearnerType() {
        return type;
    }

    @Override
    public void ping() {
        session.send(new TimedPing(sid));
    }

    @Override
    void queuePacket(QuorumPacket packet) {
        session.send(packet);
    }

    /** ZooKeeper's own would also interrupt this thread, which may be writing a side file. */
    @Override
    public void shutdown() {
        session.close();
        leader.removeLearnerHandler(this);
        leader.unregisterLearnerHandlerBean(this);
    }

    @Override
    @SuppressWarnings("UnsynchronizedOverridesSynchronized") // The engine's lock comes before this monitor.
    public Map<String, Object> getLearnerHandlerInfo() {
        Map<String, Object> info = super.getLearnerHandlerInfo();
        info.put("queued_packets_size", session.queuedBytes());
        return info;
    }
}
