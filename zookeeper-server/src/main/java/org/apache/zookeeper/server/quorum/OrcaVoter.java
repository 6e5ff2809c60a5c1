package org.apache.zookeeper.server.quorum;

import dev.orca.core.Configurations;
import dev.orca.server.replica.PeerStore;
import dev.orca.server.replica.Replica;
import dev.orca.server.replica.ReplicaMember;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.NullMarked;

/** ZooKeeper's peer, as a healer needs it. Internal to Orca. */
@NullMarked
final class OrcaVoter extends ReplicaMember {
    private final OrcaPeer peer;

    OrcaVoter(OrcaPeer peer, Replica replica) {
        super(replica);
        this.peer = peer;
    }

    @Override
    public Set<Long> otherVoters() {
        return others(peer.getVotingView().keySet());
    }

    @Override
    public Set<Long> otherServers() {
        return others(peer.getView().keySet());
    }

    private Set<Long> others(Set<Long> servers) {
        Set<Long> others = new HashSet<>(servers);
        others.remove(peer.getMyId());
        return others;
    }

    @Override
    public boolean isVoter() {
        return peer.getLearnerType() == QuorumPeer.LearnerType.PARTICIPANT;
    }

    @Override
    public boolean isQuorum(Set<Long> servers) {
        return peer.getQuorumVerifier().containsQuorum(servers);
    }

    @Override
    public Configurations configurations() {
        return new PeerStore(replica, peer).configurations();
    }

    @Override
    public void proposeConfiguration(String text) throws IOException {
        new PeerStore(replica, peer).proposeConfiguration(text.getBytes(StandardCharsets.UTF_8));
    }
}
