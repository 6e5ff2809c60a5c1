package org.apache.zookeeper.server.quorum;

import dev.orca.server.config.OrcaConfig;
import dev.orca.server.replica.PeerStore;
import dev.orca.server.replica.Replica;
import dev.orca.server.replica.Vitals;
import dev.orca.server.storage.Storage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import javax.security.sasl.SaslException;
import org.apache.zookeeper.server.OrcaFactory;
import org.apache.zookeeper.server.ServerCnxnFactory;
import org.apache.zookeeper.server.ServerMetrics;
import org.apache.zookeeper.server.ZKDatabase;
import org.apache.zookeeper.server.ZooKeeperServer;
import org.apache.zookeeper.server.persistence.FileTxnSnapLog;
import org.apache.zookeeper.server.quorum.flexible.QuorumVerifier;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** ZooKeeper's peer with Orca's storage and roles. {@code QuorumPeerMain} is patched to make one. Internal to Orca. */
@NullMarked
public class OrcaPeer extends QuorumPeer implements PeerStore.Reconfigurable {
    private static final Logger LOG = LoggerFactory.getLogger(OrcaPeer.class);

    private final OrcaConfig config = OrcaConfig.fromSystemProperties();
    private final Thread cleanStop = new Thread(this::stopReplica, "orca-stop");
    private @Nullable Storage storage;
    private volatile @Nullable Replica replica;
    private volatile @Nullable OrcaRepair repair;
    private volatile boolean loaded;
    private volatile Set<Long> voters = Set.of();
    private volatile @Nullable Thread activatingUnderCore;

    public OrcaPeer() throws SaslException {}

    @Override
    public void setTxnFactory(FileTxnSnapLog stock) {
        try {
            stock.close();
            storage = Replica.openStorage(stock, config);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        super.setTxnFactory(storage.snapLog());
    }

    @Override
    public void setZKDatabase(ZKDatabase stock) {
        stock.getDataTree().shutdownWatcher();
        super.setZKDatabase(Objects.requireNonNull(storage).database());
    }

    @Override
    public synchronized void start() {
        List<ServerCnxnFactory> factories = Stream.of(cnxnFactory, secureCnxnFactory)
                .filter(Objects::nonNull)
                .toList();
        try {
            replica = new Replica(
                    new OrcaMember(this), config, Objects.requireNonNull(storage), OrcaFactory.loopsOf(factories));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (isReconfigEnabled()) {
            // For all this process knows, the voters changed just before it started.
            replica.leases().configChanged();
        }
        factories.forEach(factory -> OrcaFactory.attach(factory, replica()));
        OrcaRepair repairing = new OrcaRepair(this, replica);
        repair = repairing;
        replica.setHealer(repairing.healer());
        Vitals.register(replica);
        super.start();
        repairing.healer().start();
        Runtime.getRuntime().addShutdownHook(cleanStop);
    }

    /** Acts once, when the log is whole and before this server votes. */
    void settleStanding() throws IOException {
        if (!loaded && replica().storage().fenced().isEmpty()) {
            loaded = true;
            replica().recovery().logLoaded(getZkDb().getDataTreeLastProcessedZxid());
        }
    }

    @Override
    public synchronized void startLeaderElection() {
        try {
            settleStanding();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        super.startLeaderElection();
    }

    @Override
    public QuorumCnxManager createCnxnManager() {
        return Objects.requireNonNull(repair).newLinks();
    }

    @Override
    protected Election makeLEStrategy() {
        return Objects.requireNonNull(repair).gated((FastLeaderElection) super.makeLEStrategy());
    }

    @Override
    public long getLastLoggedZxid() {
        return abstains() ? -1 : super.getLastLoggedZxid();
    }

    /** A server that is not whole has nothing to offer read-only clients. */
    @Override
    public void setZooKeeperServer(@Nullable ZooKeeperServer server) {
        if (!(server instanceof ReadOnlyZooKeeperServer && abstains())) {
            super.setZooKeeperServer(server);
        }
        if (server == null) {
            adminServer.setZooKeeperServer(null);
        }
    }

    private boolean abstains() {
        OrcaRepair started = repair;
        return started != null && started.healer().gate().abstains();
    }

    @Override
    protected Leader makeLeader(FileTxnSnapLog log) throws IOException {
        replica().awaitTurn();
        return OrcaLeader.create(this, new OrcaLeaderServer(log, this, getZkDb()));
    }

    @Override
    protected Follower makeFollower(FileTxnSnapLog log) throws IOException {
        replica().awaitTurn();
        return new OrcaFollower(this, new OrcaFollowerServer(log, this, getZkDb()));
    }

    @Override
    protected Observer makeObserver(FileTxnSnapLog log) throws IOException {
        replica().awaitTurn();
        return new OrcaObserver(this, new OrcaObserverServer(log, this, getZkDb()));
    }

    @Override
    void writeLongToFile(String name, long epoch) throws IOException {
        Storage files = replica().storage();
        replica().write(() -> {
            if (!name.equals(CURRENT_EPOCH_FILENAME)) {
                files.storeAcceptedEpoch(epoch);
            } else if (epoch == 0 && files.currentEpoch() == 0) {
                // A first start only creates the files. Joining an epoch would use the initialize file up too soon.
                files.storeAcceptedEpoch(files.acceptedEpoch());
            } else {
                files.storeCurrentEpoch(epoch);
            }
        });
    }

    @Override
    public int getTick() {
        Leader leading = leader;
        return leading == null ? 0 : (int) (leading.getUptime() / getTickTime());
    }

    /** Records how long the election took, as ZooKeeper's own roles do. */
    void electionEnded(long nowMillis) {
        setElectionTimeTaken(nowMillis - start_fle);
        ServerMetrics.getMetrics().ELECTION_TIME.add(getElectionTimeTaken());
        start_fle = 0;
    }

    /** Until an election ends, the current vote names the last leader, or this server if it has had none. */
    boolean lacksOnlyItsLostLeader(Set<Long> agreed) {
        long last = getCurrentVote().getId();
        return last != getMyId()
                && !Objects.requireNonNull(repair).connected(last)
                && getCurrentAndNextConfigVoters().stream().allMatch(voter -> voter == last || agreed.contains(voter));
    }

    /** Whether the present role comes from a handover, and not from an election. */
    boolean wasAppointed() {
        return Objects.requireNonNull(repair).takeAppointed();
    }

    @Override
    public QuorumVerifier setQuorumVerifier(QuorumVerifier next, boolean writeToDisk) {
        QuorumVerifier previous = super.setQuorumVerifier(next, writeToDisk);
        voters = Set.copyOf(getVotingView().keySet());
        return previous;
    }

    /** Without the lock that ZooKeeper holds while it writes a configuration. */
    Set<Long> voters() {
        return voters;
    }

    @Override
    public boolean activateUnderCore(QuorumVerifier next, long nextLeader, long zxid) {
        activatingUnderCore = Thread.currentThread();
        try {
            return processReconfig(next, nextLeader, zxid, true);
        } finally {
            activatingUnderCore = null;
        }
    }

    @Override
    public synchronized void initConfigInZKDatabase() {
        if (!Thread.currentThread().equals(activatingUnderCore)) {
            super.initConfigInZKDatabase();
        }
    }

    @Override
    public void setLastSeenQuorumVerifier(QuorumVerifier proposed, boolean writeToDisk) {
        noteConfiguration(proposed);
        super.setLastSeenQuorumVerifier(proposed, writeToDisk);
    }

    @Override
    public boolean processReconfig(QuorumVerifier next, Long leaderId, Long zxid, boolean restartElection) {
        noteConfiguration(next);
        return super.processReconfig(next, leaderId, zxid, restartElection);
    }

    private void noteConfiguration(QuorumVerifier next) {
        Replica started = replica;
        if (started != null && next.getVersion() > getLastSeenQuorumVerifier().getVersion() && isReconfigEnabled()) {
            started.leases().configChanged();
        }
    }

    @Override
    public void shutdown() {
        stopReplica();
        try {
            Runtime.getRuntime().removeShutdownHook(cleanStop);
        } catch (IllegalStateException e) {
            LOG.debug("The JVM is already stopping", e);
        }
        Vitals.unregister();
        super.shutdown();
        Replica started = replica;
        if (started != null) {
            started.release();
        }
    }

    private void stopReplica() {
        Replica started = replica;
        if (started != null) {
            started.stop();
        }
    }

    public Replica replica() {
        return Objects.requireNonNull(replica, "this peer has not started");
    }
}
