package dev.orca.server.replica;

import dev.orca.core.Configurations;
import dev.orca.server.repair.Wire;
import java.util.Set;

/** A standalone server, to its healer: it has no peers, and takes part in no election. */
final class SoleMember extends ReplicaMember implements Wire {
    SoleMember(Replica replica) {
        super(replica);
    }

    @Override
    public Set<Long> otherVoters() {
        return Set.of();
    }

    @Override
    public Set<Long> otherServers() {
        return Set.of();
    }

    @Override
    public boolean isVoter() {
        return false;
    }

    @Override
    public boolean isQuorum(Set<Long> servers) {
        return servers.contains(id());
    }

    @Override
    public Configurations configurations() {
        return StandaloneFiles.CONFIGURATIONS;
    }

    @Override
    public void proposeConfiguration(String text) {
        throw StandaloneFiles.onlyInAnEnsemble();
    }

    @Override
    public boolean connected(long server) {
        return false;
    }

    @Override
    public void connect(long server) {}

    @Override
    public void send(long server, byte[] frame) {}

    @Override
    public void repeatVote() {}
}
