package dev.orca.server.replica;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orca.cad.Quorum;
import dev.orca.core.Configuration;
import dev.orca.core.Configurations;
import java.io.IOException;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.zookeeper.server.quorum.QuorumPeer;
import org.apache.zookeeper.server.quorum.QuorumPeerConfig.ConfigException;
import org.apache.zookeeper.server.quorum.flexible.QuorumMaj;
import org.apache.zookeeper.server.quorum.flexible.QuorumVerifier;

/** The files that every member of an ensemble keeps, whatever its role. */
public class PeerStore extends ServerFiles {
    /** The peer, with a way to put a configuration in force while the core owns the tree. */
    public interface Reconfigurable {
        /** Leaves {@code /zookeeper/config} to the transaction. */
        boolean activateUnderCore(QuorumVerifier next, long nextLeader, long zxid);
    }

    protected final QuorumPeer peer;
    private final Reconfigurable reconfigurable;

    public <P extends QuorumPeer & Reconfigurable> PeerStore(Replica replica, P peer) {
        super(replica);
        this.peer = peer;
        this.reconfigurable = peer;
    }

    @Override
    public final Configuration proposeConfiguration(byte[] text) throws IOException {
        QuorumVerifier proposed = parseConfiguration(text);
        peer.setLastSeenQuorumVerifier(proposed, true);
        return describe(proposed);
    }

    @Override
    public final boolean activateConfiguration(byte[] text, long nextLeader, long zxid) throws IOException {
        return reconfigurable.activateUnderCore(parseConfiguration(text), nextLeader, zxid);
    }

    public final Configurations configurations() {
        return new Configurations(describe(peer.getQuorumVerifier()), describe(peer.getLastSeenQuorumVerifier()));
    }

    final QuorumVerifier parseConfiguration(byte[] text) throws IOException {
        try {
            return peer.configFromString(new String(text, UTF_8));
        } catch (ConfigException e) {
            throw new IOException("the leader sent a bad configuration", e);
        }
    }

    public final Configuration describe(QuorumVerifier configuration) {
        Set<Long> voters = configuration.getVotingMembers().keySet();
        QuorumPeer.QuorumServer self = configuration.getVotingMembers().get(peer.getMyId());
        return new Configuration(
                configuration.getVersion(),
                configuration.getClass() == QuorumMaj.class
                        ? Quorum.majority(voters)
                        : Quorum.custom(voters, configuration::containsQuorum),
                voters.stream()
                        .filter(voter -> configuration.getWeight(voter) == 0)
                        .collect(Collectors.toUnmodifiableSet()),
                self != null && self.addr.equals(peer.getQuorumAddress()),
                configuration.toString());
    }
}
