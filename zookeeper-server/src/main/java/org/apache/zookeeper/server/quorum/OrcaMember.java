package org.apache.zookeeper.server.quorum;

import dev.orca.server.replica.Peer;
import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.NullMarked;

/** ZooKeeper's peer, as a replica needs it. Internal to Orca. */
@NullMarked
record OrcaMember(OrcaPeer peer) implements Peer {
    @Override
    public long id() {
        return peer.getMyId();
    }

    @Override
    public long leader() {
        return peer.getLeaderId();
    }

    @Override
    public Set<Long> voters() {
        return peer.voters();
    }

    @Override
    public Set<Long> currentAndNextVoters() {
        return peer.getCurrentAndNextConfigVoters();
    }

    @Override
    public Duration tick() {
        return Duration.ofMillis(peer.getTickTime());
    }

    @Override
    public int initTicks() {
        return peer.getInitLimit();
    }

    @Override
    public int syncTicks() {
        return peer.getSyncLimit();
    }

    @Override
    public void dismissClients() {
        peer.setZooKeeperServer(null);
        peer.closeAllConnections();
    }

    @Override
    public void shutDown() {
        peer.shutdown();
    }
}
