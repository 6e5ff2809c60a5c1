package org.apache.zookeeper.server.quorum;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.zookeeper.server.quorum.flexible.QuorumVerifier;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;

/**
 * Tells a server that does not vote who leads, as ZooKeeper's election would. That parses the whole configuration in each
 * vote and writes it anew for each answer, behind a queue of 100 in which observers' questions displace the voters' votes.
 */
@NullMarked
final class OrcaDirections {
    private static final int VOTE_VERSION_AT = 36;
    private static final int CONFIGURATION_AT = 44;

    /** How a configuration's text ends. */
    private static final Pattern VERSION = Pattern.compile("\\nversion=([0-9a-f]{1,15})\\z");

    private static final int VERSION_BYTES = 32;

    private record Said(
            QuorumVerifier members,
            long version,
            QuorumPeer.ServerState state,
            Vote vote,
            long round,
            ByteBuffer bytes) {}

    private final QuorumPeer peer;
    private volatile @Nullable Said last;

    OrcaDirections(QuorumPeer peer) {
        this.peer = peer;
    }

    /** Empty if the election must see the vote itself: it is a voter's, or may bring a later configuration. */
    Optional<ByteBuffer> answer(long server, ByteBuffer vote, QuorumCnxManager links) {
        QuorumVerifier members = peer.getQuorumVerifier();
        if (peer.getCurrentAndNextConfigVoters().contains(server)
                || configurationVersion(vote) > members.getVersion()
                || !(peer.getElectionAlg() instanceof FastLeaderElection election)
                || !links.equals(election.getCnxManager())) {
            return Optional.empty();
        }
        return Optional.of(say(members, peer.getCurrentVote(), peer.getPeerState(), election.getLogicalClock()));
    }

    /** The same bytes serve everyone until something changes. */
    // Their equals() leave out what the answer holds, and a state's ordinal is its number on the wire.
    @SuppressWarnings({"ReferenceEquality", "EnumOrdinal"})
    private ByteBuffer say(QuorumVerifier members, Vote vote, QuorumPeer.ServerState state, long round) {
        Said said = last;
        if (said == null
                || said.members() != members
                || said.version() != members.getVersion()
                || said.state() != state
                || said.vote() != vote
                || said.round() != round) {
            long version = members.getVersion();
            ByteBuffer bytes = FastLeaderElection.buildMsg(
                    state.ordinal(),
                    vote.getId(),
                    vote.getZxid(),
                    round,
                    vote.getPeerEpoch(),
                    members.toString().getBytes(UTF_8));
            said = new Said(members, version, state, vote, round, bytes);
            last = said;
        }
        return said.bytes().duplicate();
    }

    private static long configurationVersion(ByteBuffer vote) {
        if (vote.capacity() <= CONFIGURATION_AT
                || vote.getInt(VOTE_VERSION_AT) != FastLeaderElection.Notification.CURRENTVERSION) {
            return Long.MAX_VALUE;
        }
        int from = Math.max(CONFIGURATION_AT, vote.capacity() - VERSION_BYTES);
        Matcher version = VERSION.matcher(UTF_8.decode(vote.slice(from, vote.capacity() - from)));
        return version.find() ? Long.parseLong(version.group(1), 16) : Long.MAX_VALUE;
    }
}
