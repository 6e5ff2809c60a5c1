package org.apache.zookeeper.server.quorum;

import static org.apache.zookeeper.server.quorum.QuorumPeer.ZabState.BROADCAST;
import static org.apache.zookeeper.server.quorum.QuorumPeer.ZabState.DISCOVERY;

import dev.orca.core.StepDown;
import dev.orca.core.Zxids;
import dev.orca.core.lead.Leading;
import dev.orca.core.lead.Mandate;
import dev.orca.core.lead.Past;
import dev.orca.server.replica.LeadersFiles;
import dev.orca.server.replica.PeerStore;
import dev.orca.server.replica.Tenure;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.Objects;
import java.util.Optional;
import org.apache.zookeeper.common.Time;
import org.apache.zookeeper.server.OrcaFields;
import org.apache.zookeeper.server.ServerMetrics;
import org.apache.zookeeper.server.quorum.flexible.QuorumVerifier;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps ZooKeeper's port, authentication and books, and leaves the rest to {@link Leading}. Internal to Orca. */
@NullMarked
final class OrcaLeader extends Leader {
    private static final Logger LOG = LoggerFactory.getLogger(OrcaLeader.class);

    private final OrcaPeer peer;
    private final OrcaLeaderServer server;
    private final Tenure tenure;

    private volatile @Nullable Leading role;
    private volatile @Nullable SyncedLearnerTracker electors;
    private volatile long startedAtMillis;
    private volatile long servingSinceMillis;

    private OrcaLeader(OrcaPeer peer, OrcaLeaderServer server) throws IOException {
        super(peer, server);
        this.peer = peer;
        this.server = server;
        this.tenure = server.tenure();
    }

    static OrcaLeader create(OrcaPeer peer, OrcaLeaderServer server) throws IOException {
        OrcaLeader leader = new OrcaLeader(peer, server);
        try {
            peer.replica().begin(leader.tenure);
        } catch (IOException e) {
            leader.closeSockets();
            throw e;
        }
        return leader;
    }

    /** A plain port gets channels, which can move to the event loop. */
    @Override
    Optional<ServerSocket> createServerSocket(InetSocketAddress address, boolean portUnification, boolean tls) {
        if (portUnification || tls) {
            return super.createServerSocket(address, portUnification, tls);
        }
        try {
            return Optional.of(new ChannelListener(recreateInetSocketAddr(address.getHostString(), address.getPort())));
        } catch (IOException e) {
            LOG.error("Cannot listen on {}: {}", address, e.toString());
            return Optional.empty();
        }
    }

    /** The peer's thread does the role's chores until it ends. */
    @Override
    void lead() throws IOException, InterruptedException {
        zk.registerJMX(new LeaderBean(this, zk), peer.jmxLocalPeerBean);
        try {
            startRole();
            cnxAcceptor = new LearnerCnxAcceptor();
            cnxAcceptor.start();
            tenure.workWhile(() -> peer.isRunning() && !server.hasFailed());
            shutdown("the role has ended");
        } finally {
            zk.unregisterJMX(this);
        }
    }

    void startRole() throws IOException, InterruptedException {
        startedAtMillis = Time.currentElapsedTime();
        peer.electionEnded(startedAtMillis);
        peer.setZabState(DISCOVERY);
        zk.loadData();
        LeadersFiles store = new LeadersFiles(tenure, peer, zk, this::startServer);
        Past past = peer.replica()
                .leases()
                .forLeader(
                        peer.getAcceptedEpoch(),
                        peer.getCurrentEpoch(),
                        peer.replica().log().lastZxid(),
                        store.configurations(),
                        peer.wasAppointed() ? Mandate.APPOINTED : Mandate.ELECTED);
        Leading leading = new Leading(
                tenure.surroundings(),
                tenure.chores().diskOf(store),
                past,
                () -> tenure.chores().add(this::letClientsIn));
        role = leading;
        tenure.take(leading);
        tenure.start();
    }

    private void startServer(long epoch) {
        servingSinceMillis = Time.currentElapsedTime();
        zk.startup();
        peer.updateElectionVote(epoch);
        zk.getZKDatabase().setlastProcessedZxid(Zxids.start(epoch));
    }

    private void letClientsIn() {
        if (!System.getProperty("zookeeper.leaderServes", "yes").equals("no")) {
            peer.setZooKeeperServer(zk);
        }
        tenure.claimCarried();
        peer.setZabState(BROADCAST);
        peer.adminServer.setZooKeeperServer(zk);
    }

    /** Hands a learner's connection to the core. */
    void admit(OrcaLearnerHandler learner) {
        Leading leading = Objects.requireNonNull(role);
        tenure.engine().post(() -> learner.deliverTo(leading.connected(learner)));
    }

    /** On the core's thread. */
    boolean hasTreesFor(QuorumVerifier next) {
        boolean enough = Objects.requireNonNull(role)
                .hasTreesFor(new PeerStore(peer.replica(), peer).describe(next).quorum());
        if (!enough) {
            LOG.warn("Refusing a reconfig: the data voters that are up would be no quorum of it without its witnesses");
        }
        return enough;
    }

    Tenure tenure() {
        return tenure;
    }

    @Override
    public void setLeadingVoteSet(SyncedLearnerTracker votes) {
        electors = votes;
    }

    /** With {@code maxTimeToWaitForEpoch}: a server that elected this one is looking again, and will not come. */
    @Override
    public void reportLookingSid(long looking) {
        Leading leading = role;
        SyncedLearnerTracker votes = electors;
        int patienceMillis = OrcaFields.maxTimeToWaitForEpoch();
        if (leading != null
                && votes != null
                && votes.hasSid(looking)
                && patienceMillis >= 0
                && Time.currentElapsedTime() - startedAtMillis > patienceMillis) {
            tenure.engine().post(() -> {
                if (leading.isGathering()) {
                    ServerMetrics.getMetrics()
                            .QUIT_LEADING_DUE_TO_DISLOYAL_VOTER
                            .add(1);
                    throw new StepDown("server " + looking + " has voted for it, and is looking again");
                }
            });
        }
    }

    @Override
    void shutdown(String reason) {
        tenure.close();
        super.shutdown(reason);
    }

    @Override
    public long getUptime() {
        return servingSinceMillis == 0 ? 0 : Time.currentElapsedTime() - servingSinceMillis;
    }

    @Override
    public long getEpoch() {
        return Zxids.epoch(zk.getZxid());
    }

    @Override
    @SuppressWarnings("UnsynchronizedOverridesSynchronized") // The counter is atomic.
    public long getLastProposed() {
        return zk.getZxid();
    }
}
