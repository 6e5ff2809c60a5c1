package org.apache.zookeeper.server.quorum;

import dev.orca.core.Zxids;
import dev.orca.core.repair.WitnessVote;
import dev.orca.server.config.OrcaConfig;
import dev.orca.server.engine.Clock;
import dev.orca.server.repair.Healer;
import dev.orca.server.repair.Wire;
import dev.orca.server.replica.Loops;
import dev.orca.server.replica.PeerStore;
import dev.orca.server.replica.Replica;
import dev.orca.server.replica.Tenure;
import dev.orca.server.replica.Vitals;
import dev.orca.server.storage.Storage;
import dev.orca.server.tls.QuorumTls;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;
import javax.security.sasl.SaslException;
import org.apache.zookeeper.common.QuorumX509Util;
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

    @SuppressWarnings("this-escape") // It only keeps the reference.
    private final OrcaRepair repair = new OrcaRepair(this);

    private @Nullable Storage storage;
    private volatile @Nullable Replica replica;
    private volatile @Nullable Healer healer;
    private volatile boolean loaded;
    private volatile long electedAt;
    private volatile Set<Long> voters = Set.of();
    private volatile @Nullable Thread activatingUnderCore;

    public OrcaPeer() throws SaslException {}

    @Override
    QuorumX509Util createX509Util() {
        return new QuorumTls();
    }

    @Override
    public void setTxnFactory(FileTxnSnapLog stock) {
        try {
            stock.close();
            useStorage(Replica.openStorage(stock, config));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    final void useStorage(Storage opened) {
        storage = opened;
        super.setTxnFactory(opened.snapLog());
        super.setZKDatabase(opened.database());
    }

    @Override
    public void setZKDatabase(ZKDatabase stock) {
        stock.getDataTree().shutdownWatcher();
    }

    @Override
    public synchronized void start() {
        List<ServerCnxnFactory> factories = ports();
        try {
            assemble(OrcaFactory.loopsOf(factories), repair);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        factories.forEach(factory -> OrcaFactory.attach(factory, replica()));
        Vitals.register(replica());
        super.start();
        healer().start();
        Runtime.getRuntime().addShutdownHook(cleanStop);
    }

    private List<ServerCnxnFactory> ports() {
        return Stream.of(cnxnFactory, secureCnxnFactory)
                .filter(Objects::nonNull)
                .toList();
    }

    /** The part of a start that needs no socket and no thread. */
    final void assemble(Loops loops, Wire wire) throws IOException {
        Replica made = new Replica(new OrcaMember(this), config, Objects.requireNonNull(storage), loops);
        if (isReconfigEnabled()) {
            // For all this process knows, the voters changed just before it started.
            made.leases().configChanged();
        }
        replica = made;
        healer = new Healer(made.storage(), new OrcaVoter(this, made), wire);
        made.setHealer(healer());
    }

    /** Begins a round of the election. Returns the successor that the last leader has named, if that ends the round. */
    final OptionalLong beginRound() throws InterruptedException {
        Storage files = replica().storage();
        try {
            healer().borrower().takePlannedLoan();
            healer().gate().prepareRound();
            // A repair can move the epochs, and the superclass caches them.
            if (getAcceptedEpoch() != files.acceptedEpoch()) {
                setAcceptedEpoch(files.acceptedEpoch());
            }
            if (getCurrentEpoch() != files.currentEpoch()) {
                setCurrentEpoch(files.currentEpoch());
            }
            settleStanding();
        } catch (IOException e) {
            throw new UncheckedIOException(replica().diskFailed(e));
        }
        OptionalLong missed = healer().gate().takeMissedLeader();
        healer().gate().beginRound();
        OptionalLong successor = replica().leases().takeAppointment();
        boolean follows = successor.isPresent() && getVotingView().containsKey(successor.getAsLong()) && !abstains();
        return follows ? successor : missed;
    }

    /** @param leader whom that server is or follows, unless it is looking or this server must not follow that one */
    final void noteLeader(long server, OptionalLong leader, long epoch) {
        QuorumVerifier current = getQuorumVerifier();
        QuorumVerifier proposed = getLastSeenQuorumVerifier();
        if (proposed != null
                && proposed.getVersion() > current.getVersion()
                && current.getVotingMembers().containsKey(server)) {
            boolean later = Zxids.epoch(proposed.getVersion()) < epoch;
            healer().gate().noteLaterLeader(server, later ? leader : OptionalLong.empty(), current::containsQuorum);
        }
    }

    /** A round has given this server a role. */
    final void beforeRole() {
        try {
            healer().gate().beforeRole();
        } catch (IOException e) {
            throw new UncheckedIOException(replica().diskFailed(e));
        }
    }

    @Override
    public synchronized void setPeerState(ServerState state) {
        if (state == ServerState.LEADING) {
            electedAt = Clock.now();
        }
        super.setPeerState(state);
    }

    /**
     * Whether it was elected and does not lead, as when its disk holds this thread up. It must then answer no vote. Each of
     * two followers would take the other's word for it in turn, and they would never be looking at the same time.
     */
    public final boolean hasFailedToLead(long now) {
        Tenure current = replica().tenure();
        return (current == null || !current.isRunning())
                && now - electedAt > replica().peer().tick().toNanos() * getInitLimit()
                && getPeerState() == ServerState.LEADING;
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
        if (getElectionAlg() == null) {
            // The client port is open by now, for a probe that must pass before the name is published.
            OrcaAddresses.awaitOwn(this);
        }
        try {
            settleStanding();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        super.startLeaderElection();
    }

    @Override
    public QuorumCnxManager createCnxnManager() {
        return repair.newLinks();
    }

    @Override
    protected Election makeLEStrategy() {
        return repair.gated((FastLeaderElection) super.makeLEStrategy());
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

    @Override
    public void closeAllConnections() {
        Replica started = replica;
        if (started == null || !started.carrier().closeOthers(ports())) {
            super.closeAllConnections();
        }
    }

    public final boolean isWitness() {
        return config.witness();
    }

    /** A witness has no tree for observers to copy, and as an observer it needs the leader itself. */
    @Override
    public void setObserverMasterPort(int port) {
        super.setObserverMasterPort(isWitness() ? 0 : port);
    }

    /** Stands in for the look at {@code readonlymode.enabled} before each election. A loan changes the tree meanwhile. */
    static boolean mayServeReadOnly(String property, QuorumPeer peer) {
        return Boolean.getBoolean(property)
                && !(peer instanceof OrcaPeer orca
                        && (orca.isWitness() || orca.healer().borrower().hasPlannedLoan()));
    }

    /** Stands in for the election's look at the current epoch. */
    static long epochInVotes(QuorumPeer peer) throws IOException {
        long epoch = peer.getCurrentEpoch();
        return peer instanceof OrcaPeer orca && orca.isWitness() ? WitnessVote.shownEpoch(epoch) : epoch;
    }

    private boolean abstains() {
        Healer started = healer;
        return started != null && started.gate().abstains();
    }

    @Override
    protected Leader makeLeader(FileTxnSnapLog log) throws IOException {
        replica().awaitTurn();
        if (isWitness()) {
            throw new IOException("a witness cannot lead");
        }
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
                && !repair.connected(last)
                && getCurrentAndNextConfigVoters().stream().allMatch(voter -> voter == last || agreed.contains(voter));
    }

    /** Whether the present role comes from a handover, and not from an election. */
    boolean wasAppointed() {
        return repair.takeAppointed();
    }

    /** Every configuration from another server comes through here, also the one in each vote. */
    @Override
    public QuorumVerifier configFromString(String text) throws IOException, QuorumPeerConfig.ConfigException {
        QuorumVerifier heard = super.configFromString(text);
        if (isReconfigEnabled()) {
            OrcaAddresses.reconcile(this, heard);
        }
        return heard;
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
    public boolean processReconfig(
            QuorumVerifier next, @Nullable Long leaderId, @Nullable Long zxid, boolean restartElection) {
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

    public Healer healer() {
        return Objects.requireNonNull(healer, "this peer has not started");
    }

    public Replica replica() {
        return Objects.requireNonNull(replica, "this peer has not started");
    }
}
