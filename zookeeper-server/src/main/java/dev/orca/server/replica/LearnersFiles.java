package dev.orca.server.replica;

import dev.orca.cad.Lineage;
import dev.orca.core.Proposal;
import dev.orca.core.Zxids;
import dev.orca.core.follow.LearnerStore;
import dev.orca.core.wire.Hello;
import dev.orca.core.wire.Refusal;
import dev.orca.server.link.Handshake;
import dev.orca.server.storage.Storage;
import dev.orca.server.txn.ServerDatabase;
import dev.orca.server.txn.Transaction;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.zookeeper.server.Request;
import org.apache.zookeeper.server.quorum.LearnerZooKeeperServer;
import org.apache.zookeeper.server.quorum.QuorumPeer;
import org.apache.zookeeper.server.quorum.QuorumPeer.SyncMode;

/** The core's {@link LearnerStore}. */
class LearnersFiles extends PeerStore implements LearnerStore {
    private final Storage storage;
    private final ServerDatabase transactions;
    private final LearnerZooKeeperServer server;
    private final Handshake connection;

    <P extends QuorumPeer & Reconfigurable> LearnersFiles(
            Tenure tenure, P peer, LearnerZooKeeperServer server, Handshake connection) {
        super(tenure.replica(), peer);
        this.storage = replica.storage();
        this.transactions = tenure.database();
        this.server = server;
        this.connection = connection;
    }

    @Override
    public long lastLoggedZxid() {
        return peer.getLastLoggedZxid();
    }

    @Override
    public long acceptedEpoch() {
        return storage.acceptedEpoch();
    }

    @Override
    public long currentEpoch() {
        return storage.currentEpoch();
    }

    @Override
    public void heard(Hello leader) throws IOException {
        replica.secrets().following(leader);
        replica.leases().following(leader);
        replica.write(replica.leases()::save);
    }

    @Override
    public void storePromise(long epoch) throws IOException {
        peer.setAcceptedEpoch(epoch);
    }

    @Override
    public void wantSnapshot(boolean wanted) {
        replica.wantSnapshot(wanted);
    }

    @Override
    public long keepHistory() {
        peer.setSyncMode(SyncMode.DIFF);
        return takeBase();
    }

    @Override
    public OptionalLong truncate(long zxid) throws IOException {
        peer.setSyncMode(SyncMode.TRUNC);
        boolean done;
        try {
            done = storage.truncate(zxid);
        } catch (IOException | UncheckedIOException e) {
            throw replica.diskFailed(e);
        }
        return done ? OptionalLong.of(takeBase()) : OptionalLong.empty();
    }

    @Override
    public long receiveSnapshot(long zxid) throws IOException {
        peer.setSyncMode(SyncMode.SNAP);
        server.getZKDatabase().deserializeSnapshot(connection.in());
        if (!Handshake.SNAPSHOT_SIGNATURE.equals(connection.in().readString("signature"))) {
            throw new IOException("the leader's snapshot does not end as it should");
        }
        server.getZKDatabase().setlastProcessedZxid(zxid);
        return takeBase();
    }

    private long takeBase() {
        server.getZKDatabase().initConfigInZKDatabase(peer.getQuorumVerifier());
        server.createSessionTracker();
        return server.getLastProcessedZxid();
    }

    @Override
    public Proposal parse(byte[] transaction) throws IOException {
        return transactions.parse(transaction);
    }

    @Override
    public void replay(Proposal committed, boolean overSnapshot) throws IOException {
        Request request = ((Transaction) committed).request();
        if (overSnapshot) {
            // A fuzzy snapshot may be ahead of this transaction, so comparing digests would raise a false alarm.
            request.setTxnDigest(null);
        } else {
            replica.write(() -> storage.log().append(committed.zxid(), committed.bytes()));
        }
        server.processTxn(request);
    }

    @Override
    public void storeHistory(long epoch, Optional<Lineage.Fit> replacing) throws IOException {
        replica.write(() -> {
            if (replacing.isPresent()) {
                storage.installSnapshot(replacing.get());
            } else {
                storage.log().force();
            }
        });
        peer.setCurrentEpoch(epoch);
    }

    @Override
    public void joinLineage(Lineage leader, boolean leaderIsSound) throws IOException {
        replica.write(() -> replica.lineage().join(leader, leaderIsSound));
    }

    @Override
    public long joinedEpoch() {
        return replica.lineage().joinedEpoch();
    }

    @Override
    public void caughtUp() throws IOException {
        replica.write(replica.recovery()::caughtUp);
        peer.setSyncMode(SyncMode.NONE);
    }

    @Override
    public boolean confirmConfiguration(byte[] text) throws IOException {
        return peer.processReconfig(parseConfiguration(text), null, null, true);
    }

    @Override
    public Optional<String> lastRefusal() {
        return storage.refusals().reason();
    }

    @Override
    public Optional<String> refusalOnRecord() throws IOException {
        return storage.refusals().onRecord();
    }

    @Override
    public void refuse(long leader, Refusal refusal) throws IOException {
        replica.write(() -> storage.refusals().refuse(leader, refusal.reason(), refusal.hasQuorum()));
    }

    /**
     * ZooKeeper applies the rest of the log only for a server that it has started. One that was still waiting to serve
     * would vote, and even lead, without what it has acknowledged.
     */
    void applyLog() {
        try {
            storage.database().fastForwardDataBase();
        } catch (IOException | UncheckedIOException e) {
            replica.diskFailed(e);
        }
    }

    /** After a sync that broke off: the log must be forced before this server votes with it. */
    void settleLog() {
        boolean interrupted = Thread.interrupted();
        try {
            storage.log().force();
            long epoch = Zxids.epoch(storage.database().getDataTreeLastProcessedZxid());
            if (storage.database().isInitialized() && epoch > currentEpoch() && epoch <= acceptedEpoch()) {
                // A log with a transaction of an epoch has all of that epoch's history before it.
                peer.setCurrentEpoch(epoch);
            }
        } catch (IOException | UncheckedIOException e) {
            replica.diskFailed(e);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
