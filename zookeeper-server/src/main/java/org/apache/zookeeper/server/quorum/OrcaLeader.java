package org.apache.zookeeper.server.quorum;

import dev.orca.saucr.EpochRule.Position;
import dev.orca.server.lead.LeaderSeam;
import dev.orca.server.lead.Leading;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.Optional;
import org.jspecify.annotations.NullMarked;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps ZooKeeper's choice of epoch and its tick, and leaves the rest to {@link Leading}. Internal to Orca. */
@NullMarked
final class OrcaLeader extends Leader implements LeaderSeam {
    private static final Logger LOG = LoggerFactory.getLogger(OrcaLeader.class);

    private final Leading role;
    private volatile long newestProposal;

    private OrcaLeader(OrcaPeer peer, OrcaLeaderServer server) throws IOException {
        super(peer, server);
        this.role = server.role();
    }

    static OrcaLeader create(OrcaPeer peer, OrcaLeaderServer server) throws IOException {
        OrcaLeader leader = new OrcaLeader(peer, server);
        try {
            leader.role.attach(leader);
        } catch (IOException e) {
            leader.closeSockets();
            throw e;
        }
        return leader;
    }

    Leading role() {
        return role;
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

    /** Only the leader's own thread calls this. */
    @Override
    public void waitForEpochAck(long id, StateSummary own) throws IOException, InterruptedException {
        role.establishEpoch(zk.getZxid(), new Position(own.getCurrentEpoch(), own.getLastZxid()));
    }

    @Override
    void shutdown(String reason) {
        role.close();
        super.shutdown(reason);
    }

    @Override
    public void proposed(long zxid, int bytes) {
        newestProposal = zxid;
        getProposalStats().setLastBufferSize(bytes);
    }

    @Override
    public synchronized long getLastProposed() {
        return Math.max(lastProposed, newestProposal);
    }

    @Override
    public boolean mayCommit() {
        return allowedToCommit;
    }
}
