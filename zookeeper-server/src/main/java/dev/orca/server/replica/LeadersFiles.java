package dev.orca.server.replica;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orca.cad.Lineage;
import dev.orca.core.Configurations;
import dev.orca.core.Entry;
import dev.orca.core.Zxids;
import dev.orca.core.lane.Lanes;
import dev.orca.core.lead.LeaderStore;
import dev.orca.server.storage.Lender;
import dev.orca.server.txn.ServerDatabase;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import org.apache.zookeeper.server.ZKDatabase;
import org.apache.zookeeper.server.ZooKeeperServer;
import org.apache.zookeeper.server.quorum.QuorumPeer;
import org.apache.zookeeper.server.quorum.QuorumPeer.ZabState;
import org.apache.zookeeper.server.quorum.flexible.QuorumVerifier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The core's {@link LeaderStore} on a member of an ensemble. */
public final class LeadersFiles extends PeerStore implements LeaderStore {
    private static final Logger LOG = LoggerFactory.getLogger(LeadersFiles.class);

    /** More than this is not read from the log into memory; a snapshot is sent instead. */
    private static final long MAX_SYNC_BYTES =
            Math.min(128L << 20, Runtime.getRuntime().maxMemory() / 8);

    private final Tenure tenure;
    private final ZooKeeperServer server;
    private final LongConsumer startServer;

    /** @param startServer starts ZooKeeper's server in that epoch */
    public <P extends QuorumPeer & Reconfigurable> LeadersFiles(
            Tenure tenure, P peer, ZooKeeperServer server, LongConsumer startServer) {
        super(tenure.replica(), peer);
        this.tenure = tenure;
        this.server = server;
        this.startServer = startServer;
    }

    @Override
    public Configurations promise(long epoch) throws IOException {
        peer.setAcceptedEpoch(epoch);
        server.setZxid(Zxids.start(epoch));
        QuorumVerifier current = peer.getQuorumVerifier();
        if (current.getVersion() == 0 && peer.getLastSeenQuorumVerifier().getVersion() == 0) {
            // A configuration from a file gets its first version from the first leader, so that all agree on it.
            QuorumVerifier versioned = parseConfiguration(current.toString().getBytes(UTF_8));
            versioned.setVersion(Zxids.start(epoch));
            peer.setLastSeenQuorumVerifier(versioned, true);
        }
        return configurations();
    }

    @Override
    public void establish(long epoch, Lineage lineage) throws IOException {
        replica.write(() -> {
            replica.leases().save();
            replica.lineage().join(lineage, true);
        });
        peer.setCurrentEpoch(epoch);
        peer.setLeaderAddressAndId(peer.getQuorumAddress(), peer.getMyId());
        peer.setZabState(ZabState.SYNCHRONIZATION);
    }

    @Override
    public void saveLineage() throws IOException {
        replica.write(replica.lineage()::write);
    }

    @Override
    public Serving serve(long start, long nextLeader) throws IOException {
        peer.processReconfig(peer.getLastSeenQuorumVerifier(), nextLeader, start, true);
        replica.lineage().joined();
        replica.write(replica.recovery()::caughtUp);
        Lanes lanes = tenure.openLanes(replica.config().mode().reads());
        startServer.accept(Zxids.epoch(start));
        return new Serving(configurations(), tenure.openLog(start, start), lanes);
    }

    @Override
    public List<Entry> logForSync(long zxid) {
        ZKDatabase database = server.getZKDatabase();
        List<Entry> entries = new ArrayList<>();
        if (database.isTxnLogSyncEnabled()) {
            long configured = database.calculateTxnLogSizeLimit();
            database.getProposalsFromTxnLog(
                            zxid, configured == 0 ? MAX_SYNC_BYTES : Math.min(configured, MAX_SYNC_BYTES))
                    .forEachRemaining(logged -> entries.add(ServerDatabase.entry(logged)));
        }
        return entries;
    }

    @Override
    public List<Entry> logAfter(long zxid, int aboutBytes) {
        try {
            return new Lender(replica.storage()).entriesAfter(zxid, aboutBytes);
        } catch (IOException e) {
            LOG.warn("Cannot read the log after {} for a learner", Zxids.hex(zxid), e);
            return List.of();
        }
    }

    @Override
    public long lastLoggedThrough(long zxid) throws IOException {
        return new Lender(replica.storage()).lastThrough(zxid);
    }
}
