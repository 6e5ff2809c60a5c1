package org.apache.zookeeper.server.quorum;

import dev.orca.core.Version;
import dev.orca.core.Zxids;
import dev.orca.core.lead.LearnerLink;
import dev.orca.core.wire.Link;
import dev.orca.core.wire.Packet;
import dev.orca.server.link.Handshake;
import dev.orca.server.link.SocketLink;
import dev.orca.server.tree.FrozenTree;
import dev.orca.server.txn.TreeVersion;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.net.Socket;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import javax.security.sasl.SaslException;
import org.apache.jute.BinaryOutputArchive;
import org.apache.jute.OutputArchive;
import org.apache.zookeeper.common.Time;
import org.apache.zookeeper.metrics.Summary;
import org.apache.zookeeper.server.ServerMetrics;
import org.apache.zookeeper.server.quorum.QuorumPeer.LearnerType;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * ZooKeeper's authentication of one learner, and its books on it, around a link of the core's. It is a thread in name
 * only, and never runs. Internal to Orca.
 */
@NullMarked
final class OrcaLearnerHandler extends LearnerHandler implements LearnerLink {
    private static final Logger LOG = LoggerFactory.getLogger(OrcaLearnerHandler.class);

    private final OrcaLeader leader;
    private final SocketLink link;
    private final AtomicReference<@Nullable Runnable> syncSlot = new AtomicReference<>();

    private volatile LearnerType type = LearnerType.PARTICIPANT;
    private long fullSinceMillis;

    // ZooKeeper's books get these once for each flush, since other threads read them there.
    private int unflushedPackets;
    private long sentZxid = -1;

    private OrcaLearnerHandler(Socket socket, BufferedInputStream input, OrcaLeader leader) throws IOException {
        super(socket, input, leader);
        this.leader = leader;
        try {
            this.link = leader.tenure().link(new Handshake(socket, input));
        } catch (IOException e) {
            // The acceptor survives no other kind, and this concerns one connection.
            throw new SaslException("the connection has ended already", e);
        }
    }

    /** Stands in for the constructor call in the leader's acceptor. */
    static LearnerHandler create(Socket socket, BufferedInputStream input, LearnerMaster master) throws IOException {
        return master instanceof OrcaLeader orca
                ? new OrcaLearnerHandler(socket, input, orca)
                : new LearnerHandler(socket, input, master);
    }

    @Override
    @SuppressWarnings("UnsynchronizedOverridesSynchronized") // It starts no thread.
    public void start() {
        leader.addLearnerHandler(this);
        link.onClose(this::forget);
        leader.admit(this);
    }

    private void forget(String reason) {
        LOG.info("The connection to server {} at {} ended: {}", sid, getRemoteAddress(), reason);
        endSync();
        leader.removeLearnerHandler(this);
        leader.unregisterLearnerHandlerBean(this);
        inBooks(() -> leader.self.getQuorumVerifier().updateNeedOracle(leader.getForwardingFollowers()));
    }

    void deliverTo(Link.Receiver core) {
        link.start(new Link.Receiver() {
            @Override
            public void receive(Packet packet) throws IOException {
                packetsReceived.incrementAndGet();
                if (packet.type() == Packet.REQUEST) {
                    requestsReceived.incrementAndGet();
                } else if (packet.type() == Packet.REVALIDATE) {
                    ServerMetrics.getMetrics().REVALIDATE_COUNT.add(1);
                }
                core.receive(packet);
            }

            @Override
            public void closed(String reason) {
                core.closed(reason);
            }
        });
    }

    @Override
    public void identified(long server, boolean observer) {
        sid = server;
        type = observer ? LearnerType.OBSERVER : LearnerType.PARTICIPANT;
        inBooks(() -> leader.registerLearnerHandlerBean(this, sock));
    }

    @Override
    public void forwarding() {
        inBooks(() -> leader.startForwarding(this, Long.MAX_VALUE));
    }

    /** Off the event loop, since ZooKeeper takes locks for it that it also holds while it writes a configuration. */
    private void inBooks(Runnable entry) {
        leader.tenure().chores().add(() -> {
            entry.run();
            if (link.isClosed()) {
                leader.removeLearnerHandler(this);
                leader.unregisterLearnerHandlerBean(this);
            }
        });
    }

    @Override
    public boolean insistsOnSnapshot() {
        return Boolean.getBoolean(FORCE_SNAP_SYNC);
    }

    @Override
    public boolean beginSync(boolean snapshot) {
        ServerMetrics metrics = ServerMetrics.getMetrics();
        LearnerSyncThrottler slots =
                snapshot ? leader.getLearnerSnapSyncThrottler() : leader.getLearnerDiffSyncThrottler();
        Summary inFlight = snapshot ? metrics.INFLIGHT_SNAP_COUNT : metrics.INFLIGHT_DIFF_COUNT;
        try {
            slots.beginSync(type != LearnerType.OBSERVER);
        } catch (SyncThrottleException | InterruptedException e) {
            return false;
        }
        (snapshot ? metrics.SNAP_COUNT : metrics.DIFF_COUNT).add(1);
        inFlight.add(slots.getSyncInProgress());
        syncSlot.set(() -> {
            slots.endSync();
            inFlight.add(slots.getSyncInProgress());
        });
        if (link.isClosed()) {
            endSync();
        }
        return true;
    }

    @Override
    public void endSync() {
        Optional.ofNullable(syncSlot.getAndSet(null)).ifPresent(Runnable::run);
    }

    @Override
    public void sendSnapshot(long zxid, Version version, Runnable sent) {
        TreeVersion tree = (TreeVersion) version;
        send(Packet.of(Packet.SNAP, zxid));
        link.stream(
                out -> {
                    OutputArchive archive = BinaryOutputArchive.getArchive(out);
                    new FrozenTree(tree.owner(), tree.tree()).serializeWithSessions(archive);
                    archive.writeString(Handshake.SNAPSHOT_SIGNATURE, "signature");
                },
                sent);
    }

    @Override
    public long snapshotBytesSent() {
        return link.streamedBytes();
    }

    @Override
    public void send(Packet packet) {
        unflushedPackets++;
        if (packet.type() == Packet.PROPOSAL || packet.informs()) {
            sentZxid = packet.zxid();
        } else if (packet.type() == Packet.PING && packet.zxid() == 0) {
            sampleBacklog();
        }
        link.send(packet);
    }

    /** ZooKeeper's two metrics of a learner's queue: the proposals that it lacks, and for how long its socket has been full. */
    private void sampleBacklog() {
        String learner = Long.toString(sid);
        long behind = fullSinceMillis == 0 ? 0 : Math.max(0, leader.getLastProposed() - sentZxid);
        ServerMetrics.getMetrics().LEARNER_HANDLER_QP_SIZE.add(learner, Zxids.counter(behind));
        ServerMetrics.getMetrics()
                .LEARNER_HANDLER_QP_TIME
                .add(learner, fullSinceMillis == 0 ? 0 : Time.currentElapsedTime() - fullSinceMillis);
    }

    @Override
    public void flush() {
        if (unflushedPackets > 0) {
            packetsSent.addAndGet(unflushedPackets);
            unflushedPackets = 0;
            lastZxid = sentZxid;
        }
        link.flush();
    }

    @Override
    public boolean hasRoom() {
        boolean room = link.hasRoom();
        if (room || fullSinceMillis == 0) {
            fullSinceMillis = room ? 0 : Time.currentElapsedTime();
        }
        return room;
    }

    @Override
    public long receivedBytes() {
        return link.receivedBytes();
    }

    @Override
    public void pause(boolean paused) {
        link.pause(paused);
    }

    @Override
    public void close(String reason) {
        link.close(reason);
    }

    @Override
    public void shutdown() {
        close("the leader closed the connection");
    }

    @Override
    public boolean synced() {
        return !link.isClosed();
    }

    @Override
    public LearnerType getLearnerType() {
        return type;
    }

    @Override
    public synchronized Map<String, Object> getLearnerHandlerInfo() {
        Map<String, Object> info = super.getLearnerHandlerInfo();
        info.put("queued_packets_size", link.queuedBytes());
        return info;
    }
}
