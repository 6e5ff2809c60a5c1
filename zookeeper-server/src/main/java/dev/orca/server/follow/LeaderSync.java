package dev.orca.server.follow;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orca.cad.Mode;
import dev.orca.core.wire.Control;
import dev.orca.core.wire.Hello;
import dev.orca.server.engine.Proposal;
import dev.orca.server.engine.Replica;
import dev.orca.server.link.Handshake;
import dev.orca.server.link.Packets;
import dev.orca.server.storage.Storage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.zookeeper.server.ZKDatabase;
import org.apache.zookeeper.server.quorum.LearnerZooKeeperServer;
import org.apache.zookeeper.server.quorum.QuorumPacket;
import org.apache.zookeeper.server.quorum.QuorumPeer;
import org.apache.zookeeper.server.quorum.QuorumPeer.SyncMode;
import org.apache.zookeeper.server.quorum.flexible.QuorumVerifier;
import org.apache.zookeeper.server.util.ZxidUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A learner's side of ZooKeeper's epoch handshake and sync, with Orca's storage rules. Runs on the peer's thread. */
final class LeaderSync {
    private static final Logger LOG = LoggerFactory.getLogger(LeaderSync.class);

    private final Replica replica;
    private final QuorumPeer peer;
    private final Storage storage;
    private final LearnerZooKeeperServer server;
    private final Handshake connection;
    private final boolean observer;
    private final Hello hello;
    private final LineageCheck lineage;
    private final ArrayDeque<Proposal> uncommitted = new ArrayDeque<>();

    private long epochStart;
    private boolean orcaLeader;
    private Mode leaderMode = Mode.STOCK;
    private boolean fromSnapshot;
    private long lastReceived;

    LeaderSync(Replica replica, LearnerZooKeeperServer server, Handshake connection, boolean observer) {
        this.replica = replica;
        this.peer = replica.peer();
        this.storage = replica.storage();
        this.server = server;
        this.connection = connection;
        this.observer = observer;
        this.hello = replica.hello(false);
        this.lineage = new LineageCheck(replica, observer);
    }

    /** Promises to ignore older leaders, and returns the new epoch's zxid zero. */
    long agreeOnEpoch() throws IOException {
        long lastLogged = peer.getLastLoggedZxid();
        long accepted = peer.getAcceptedEpoch();
        byte[] info = ByteBuffer.allocate(2 * Long.BYTES + Integer.BYTES)
                .putLong(peer.getMyId())
                .putInt(Packets.PROTOCOL_VERSION)
                .putLong(peer.getQuorumVerifier().getVersion())
                .array();
        int type = observer ? Packets.OBSERVER_INFO : Packets.FOLLOWER_INFO;
        connection.send(Packets.of(type, ZxidUtils.makeZxid(accepted, 0), Control.append(info, hello)));

        QuorumPacket offer = lineage.unlessRefusal(connection.read());
        if (offer.getType() != Packets.LEADER_INFO) {
            throw new IOException("the leader's first packet has type " + offer.getType());
        }
        Optional<Hello> leader =
                Control.hello(Packets.data(offer, Integer.BYTES).position(Integer.BYTES));
        long epoch = ZxidUtils.getEpochFromZxid(offer.getZxid());
        lineage.beforePromise(leader, epoch);
        replica.heard(leader.orElse(Hello.ZOOKEEPER));
        orcaLeader = leader.isPresent();
        leaderMode = leader.orElse(Hello.ZOOKEEPER).mode();
        if (epoch < accepted) {
            throw new IOException("the leader's epoch " + epoch + " is below the accepted epoch " + accepted);
        }
        int currentEpoch = epoch == accepted ? -1 : (int) peer.getCurrentEpoch();
        if (epoch > accepted) {
            peer.setAcceptedEpoch(epoch);
        }
        // ZooKeeper reads no hello, but sends a snapshot to a server that claims to have no log.
        long zxid = (hello.wantsSnapshot() && !orcaLeader) || !lineage.fit().sharesZxids() ? -1 : lastLogged;
        replica.setWantsSnapshot(false);
        connection.send(Packets.of(
                Packets.ACK_EPOCH,
                zxid,
                ByteBuffer.allocate(Integer.BYTES).putInt(currentEpoch).array()));
        epochStart = ZxidUtils.makeZxid(epoch, 0);
        return epochStart;
    }

    /** Takes on the leader's history. Returns the packets that are left for the live role. */
    List<QuorumPacket> sync() throws IOException {
        try {
            adoptBase(awaitEstablished());
        } finally {
            replica.setWaiting(null);
        }
        server.getZKDatabase().initConfigInZKDatabase(peer.getQuorumVerifier());
        server.createSessionTracker();
        QuorumPacket packet = connection.read();
        while (packet.getType() != Packets.NEW_LEADER) {
            takeHistory(packet);
            packet = connection.read();
        }
        QuorumVerifier configuration = null;
        if (packet.getData() != null && packet.getData().length > 1) {
            configuration = Proposal.parseConfiguration(peer, packet.getData());
            peer.setLastSeenQuorumVerifier(configuration, true);
        }
        persist();
        connection.send(Packets.of(Packets.ACK, epochStart));
        return awaitUpToDate(configuration);
    }

    Synced result() {
        return new Synced(epochStart, orcaLeader, leaderMode, observer);
    }

    private QuorumPacket awaitEstablished() throws IOException {
        QuorumPacket packet = connection.read();
        while (packet.getType() == Packets.WAITING) {
            replica.setWaiting(UTF_8.decode(Packets.data(packet, 0)).toString());
            if (replica.recovery().acceptsLoss() && !hello.acceptsLoss()) {
                throw new IOException("joining again, to bring the operator's consent to a loss");
            }
            packet = connection.read();
        }
        if (lineage.unlessRefusal(packet).getType() == Packets.LINEAGE) {
            lineage.offered(Control.lineage(packet.getData()));
            return connection.read();
        }
        return packet;
    }

    private boolean truncate(long zxid) throws IOException {
        try {
            return storage.truncate(zxid);
        } catch (IOException | UncheckedIOException e) {
            throw replica.diskFailed(e);
        }
    }

    private void adoptBase(QuorumPacket packet) throws IOException {
        lineage.beforeSync(packet);
        ZKDatabase database = server.getZKDatabase();
        switch (packet.getType()) {
            case Packets.DIFF -> peer.setSyncMode(SyncMode.DIFF);
            case Packets.TRUNC -> {
                peer.setSyncMode(SyncMode.TRUNC);
                LOG.warn(
                        "Dropping what follows 0x{}, which the leader does not have",
                        Long.toHexString(packet.getZxid()));
                if (!truncate(packet.getZxid())) {
                    replica.setWantsSnapshot(true);
                    throw new IOException("no snapshot here is old enough for that; joining again for the leader's");
                }
            }
            case Packets.SNAP -> {
                peer.setSyncMode(SyncMode.SNAP);
                fromSnapshot = true;
                database.deserializeSnapshot(connection.in());
                if (!Packets.SNAPSHOT_SIGNATURE.equals(connection.in().readString("signature"))) {
                    throw new IOException("the leader's snapshot does not end as it should");
                }
                database.setlastProcessedZxid(packet.getZxid());
            }
            default -> throw new IOException("a sync cannot start with a packet of type " + packet.getType());
        }
        lastReceived = database.getDataTreeLastProcessedZxid();
    }

    private void takeHistory(QuorumPacket packet) throws IOException {
        switch (packet.getType()) {
            case Packets.PROPOSAL -> receive(packet.getData());
            case Packets.COMMIT -> commit(packet.getZxid(), null);
            case Packets.COMMIT_AND_ACTIVATE ->
                commit(packet.getZxid(), Packets.data(packet, Long.BYTES).getLong());
            case Packets.INFORM -> {
                receive(packet.getData());
                commit(packet.getZxid(), null);
            }
            case Packets.INFORM_AND_ACTIVATE -> {
                ByteBuffer data = Packets.data(packet, Long.BYTES);
                receive(Packets.informedTxn(packet));
                commit(packet.getZxid(), data.getLong());
            }
            case Packets.ROSTER -> replica.roster().set(Control.roster(packet.getData()));
            default -> LOG.debug("Ignoring a packet of type {} during the sync", packet.getType());
        }
    }

    private void receive(byte @Nullable [] txn) throws IOException {
        Proposal proposal = Proposal.parse(txn);
        // ZooKeeper names a snapshot by a zxid that it reads after it has begun to queue proposals.
        if (!fromSnapshot || proposal.zxid() > lastReceived) {
            checkFollows(lastReceived, proposal.zxid());
            lastReceived = proposal.zxid();
        }
        if (proposal.isReconfig()) {
            peer.setLastSeenQuorumVerifier(proposal.configuration(peer), true);
        }
        uncommitted.add(proposal);
    }

    private void commit(long zxid, @Nullable Long nextLeader) throws IOException {
        Proposal proposal = uncommitted.poll();
        if (proposal == null || proposal.zxid() != zxid) {
            throw new IOException("the leader committed 0x%x out of turn".formatted(zxid));
        }
        if (nextLeader != null && peer.processReconfig(proposal.configuration(peer), nextLeader, zxid, true)) {
            throw new IOException("a reconfig has changed this server's role or its leader");
        }
        if (fromSnapshot && zxid <= server.getLastProcessedZxid()) {
            // The snapshot has it. Applied again, it would undo later ones that may not be sent again.
            return;
        }
        if (fromSnapshot) {
            // A fuzzy snapshot may be ahead of this transaction, so comparing digests would raise a false alarm.
            proposal.request().setTxnDigest(null);
        } else {
            try {
                storage.log().append(zxid, proposal.bytes());
            } catch (UncheckedIOException e) {
                throw replica.diskFailed(e);
            }
        }
        server.processTxn(proposal.request());
    }

    /** The epoch is recorded last: it claims that this server has the leader's whole history. */
    private void persist() throws IOException {
        if (!orcaLeader && !observer) {
            replica.roster().set(replica.roster().get().seen(peer.getLeaderId(), Mode.STOCK, epochStart));
        }
        try {
            replica.roster().save();
            if (fromSnapshot) {
                storage.installSnapshot(lineage.fit());
            } else {
                storage.log().force();
            }
            peer.setCurrentEpoch(ZxidUtils.getEpochFromZxid(epochStart));
            lineage.synced();
            replica.recovery().caughtUp();
        } catch (IOException | UncheckedIOException e) {
            throw replica.diskFailed(e);
        }
        peer.setSyncMode(SyncMode.NONE);
    }

    private List<QuorumPacket> awaitUpToDate(@Nullable QuorumVerifier configuration) throws IOException {
        List<QuorumPacket> putAside = new ArrayList<>();
        uncommitted.forEach(proposal -> putAside.add(Packets.of(Packets.PROPOSAL, proposal.zxid(), proposal.bytes())));
        for (QuorumPacket packet = connection.read();
                packet.getType() != Packets.UP_TO_DATE;
                packet = connection.read()) {
            if (packet.getType() == Packets.LINEAGE) {
                lineage.confirmed(Control.lineage(packet.getData()));
            } else {
                putAside.add(packet);
            }
        }
        if (configuration != null && peer.processReconfig(configuration, null, null, true)) {
            throw new IOException("a reconfig has changed this server's role or its leader");
        }
        return putAside;
    }

    static void checkFollows(long previous, long next) throws IOException {
        boolean laterEpoch = ZxidUtils.getEpochFromZxid(next) > ZxidUtils.getEpochFromZxid(previous);
        boolean firstOfEpoch = next > previous && ZxidUtils.getCounterFromZxid(previous) == 0;
        if (next != previous + 1 && !laterEpoch && !firstOfEpoch) {
            throw new IOException("the leader sent 0x%x after 0x%x".formatted(next, previous));
        }
    }
}
