package dev.orca.server.engine;

import dev.orca.cad.Quorum;
import java.util.Set;
import org.apache.zookeeper.server.quorum.flexible.QuorumMaj;
import org.apache.zookeeper.server.quorum.flexible.QuorumVerifier;

/** Turns ZooKeeper's configurations into the state machines' quorums. */
public final class Quorums {
    private Quorums() {}

    public static Quorum of(QuorumVerifier configuration) {
        Set<Long> voters = configuration.getVotingMembers().keySet();
        return configuration.getClass() == QuorumMaj.class
                ? Quorum.majority(voters)
                : Quorum.custom(voters, configuration::containsQuorum);
    }
}
