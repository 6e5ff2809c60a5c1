package org.apache.zookeeper.server.quorum;

import dev.orca.server.repair.Healer;
import dev.orca.server.repair.Wire;
import java.util.Objects;
import java.util.OptionalLong;
import org.apache.zookeeper.common.Time;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Joins the {@link Healer} to ZooKeeper's peer, its election and its election connections. Internal to Orca. */
@NullMarked
final class OrcaRepair implements Wire {
    private static final Logger LOG = LoggerFactory.getLogger(OrcaRepair.class);

    private final OrcaPeer peer;
    /** Replaced when a reconfig restarts the election. */
    private volatile @Nullable OrcaElectionLinks links;

    /** Owned by the peer's thread. */
    private boolean appointed;

    OrcaRepair(OrcaPeer peer) {
        this.peer = peer;
    }

    QuorumCnxManager newLinks() {
        OrcaElectionLinks fresh = new OrcaElectionLinks(peer, peer.healer());
        links = fresh;
        return fresh;
    }

    /** The election, with each round passed through the gate. */
    Election gated(FastLeaderElection election) {
        return new Election() {
            @Override
            public @Nullable Vote lookForLeader() throws InterruptedException {
                return look(election);
            }

            @Override
            public void shutdown() {
                election.shutdown();
            }
        };
    }

    private @Nullable Vote look(FastLeaderElection election) throws InterruptedException {
        while (peer.isRunning()) {
            OptionalLong successor = peer.beginRound();
            boolean skips = successor.isPresent();
            appointed = skips && successor.getAsLong() == peer.getMyId();
            Vote outcome = null;
            InterruptedException interruption = null;
            boolean stands;
            try {
                outcome = skips ? appoint(successor.getAsLong(), election) : election.lookForLeader();
                if (outcome != null) {
                    peer.healer().gate().beforeResync();
                }
            } catch (InterruptedException e) {
                interruption = e;
            } finally {
                stands = peer.healer().gate().endRound();
            }
            if (stands && interruption != null) {
                throw interruption;
            }
            if (stands) {
                if (outcome != null) {
                    peer.beforeRole();
                }
                return outcome;
            }
            peer.setPeerState(QuorumPeer.ServerState.LOOKING);
            // The void round swallowed the others' votes. They repeat them for a round that is new to them.
            election.logicalclock.accumulateAndGet(Objects.requireNonNull(links).highestRound(), Math::max);
            if (peer.healer().gate().treeIsDamaged()) {
                // The peer's own loop then replaces its read-only server.
                throw new InterruptedException("the tree is damaged in memory");
            }
        }
        throw new InterruptedException("the server is stopping");
    }

    /** Ends the round as if the successor had won it. */
    private Vote appoint(long successor, FastLeaderElection election) {
        LOG.info("Server {} takes the lead over, without an election", successor);
        peer.start_fle = Time.currentElapsedTime();
        QuorumPeer.ServerState following = peer.getLearnerType() == QuorumPeer.LearnerType.PARTICIPANT
                ? QuorumPeer.ServerState.FOLLOWING
                : QuorumPeer.ServerState.OBSERVING;
        Vote vote = new Vote(
                successor,
                peer.getLastLoggedZxid(),
                election.logicalclock.incrementAndGet(),
                peer.replica().storage().currentEpoch());
        // First, or a server that asks in between would be told of the old leader.
        peer.setCurrentVote(vote);
        peer.setPeerState(successor == peer.getMyId() ? QuorumPeer.ServerState.LEADING : following);
        election.recvqueue.clear();
        return vote;
    }

    /** A reconfig can give the next role without a round, so this is true only once. */
    boolean takeAppointed() {
        boolean was = appointed;
        appointed = false;
        return was;
    }

    @Override
    public boolean connected(long server) {
        OrcaElectionLinks current = links;
        return current != null && current.connectedToPeer(server);
    }

    @Override
    public void connect(long server) {
        OrcaElectionLinks current = links;
        if (current != null && !current.connectedToPeer(server)) {
            current.connectOne(server);
        }
    }

    @Override
    public void send(long server, byte[] frame) {
        OrcaElectionLinks current = links;
        if (current != null) {
            current.sendFrame(server, frame);
        }
    }

    @Override
    public void repeatVote() {
        OrcaElectionLinks current = links;
        if (current != null) {
            current.repeatVote();
        }
    }
}
