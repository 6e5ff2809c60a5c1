package dev.orca.simulator.server;

import dev.orca.core.Zxids;
import dev.orca.server.repair.ElectionGate;
import dev.orca.simulator.machine.Scene;
import dev.orca.simulator.story.Dice;
import dev.orca.simulator.story.Mark;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.zookeeper.server.quorum.QuorumPeer;
import org.apache.zookeeper.server.quorum.SimulatedPeer;
import org.apache.zookeeper.server.quorum.Vote;
import org.apache.zookeeper.server.quorum.flexible.QuorumVerifier;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for one round of ZooKeeper's election, by looking at the servers in reach. Every vote still passes the
 * server's own gate. It is wrong more often than the real one: no safety may rest on whom it picks.
 */
final class Election {
    private static final int MISTAKE_PERCENT = 6;
    private static final long LONGEST_PAUSE = 150 * Dice.MS;
    private static final Comparator<Vote> BY_LOG = Comparator.comparingLong(Vote::getPeerEpoch)
            .thenComparingLong(Vote::getZxid)
            .thenComparingLong(Vote::getId);

    private final RunningServer server;
    private final Scene scene;
    private final SimulatedPeer peer;
    private final ElectionGate gate;
    /** Null if it abstains, or has no vote. */
    private final @Nullable Vote own;

    private final Vote shown;
    private final boolean errs;
    private @Nullable Vote choice;
    private long pause = 10 * Dice.MS;
    private long pollAt = Long.MAX_VALUE;
    private boolean over;

    /** The round must have begun. */
    Election(RunningServer server) throws IOException {
        this.server = server;
        this.scene = server.scene();
        this.peer = server.peer();
        this.gate = peer.healer().gate();
        this.shown = new Vote(server.id(), peer.getLastLoggedZxid(), peer.shownEpoch());
        boolean votes = peer.getLearnerType() == QuorumPeer.LearnerType.PARTICIPANT
                && peer.getCurrentAndNextConfigVoters().contains((long) server.id());
        this.own = votes && shown.getZxid() != Zxids.NONE ? shown : null;
        this.errs = !scene.calm() && server.dice().percent(MISTAKE_PERCENT);
    }

    void begin(OptionalLong successor) {
        if (successor.isPresent()) {
            scene.mark(Mark.LEAD_HANDED_OVER);
            end(new Vote(successor.getAsLong(), shown.getZxid(), shown.getPeerEpoch()), true);
        } else {
            pollIn(server.dice().nanosBetweenMs(0, 10));
        }
    }

    private void pollIn(long nanos) {
        long time = scene.soon() + nanos;
        if (time < pollAt) {
            pollAt = time;
            scene.at(time, server, () -> {
                if (pollAt == time && !over) {
                    pollAt = Long.MAX_VALUE;
                    poll();
                }
            });
        }
    }

    private void poll() {
        List<RunningServer> others = server.ensemble().processes().stream()
                .filter(other ->
                        !other.equals(server) && server.reachable(other.id()).isPresent())
                .toList();
        if (!learnsConfiguration(others)) {
            Vote before = choice;
            List<Vote> candidates = hear(others);
            Vote outcome = leaderToFollow(others).orElseGet(() -> choose(candidates, others));
            if (outcome != null) {
                end(outcome, false);
            }
            if (!Objects.equals(choice, before) || outcome != null) {
                others.forEach(other -> other.election().ifPresent(round -> round.tell(outcome)));
            }
        }
        pause = Math.min(LONGEST_PAUSE, pause * 3 / 2);
        pollIn(server.dice().nanos(pause / 2, pause));
    }

    /** Another server has changed its vote, or has decided. Those that agree mostly decide at about the same time. */
    private void tell(@Nullable Vote outcome) {
        long delay = server.dice().nanosBetweenMs(0, 2);
        if (outcome != null
                && outcome.getId() != server.id()
                && backs(outcome.getId())
                && server.dice().percent(90)) {
            pollAt = -1;
            server.later(delay, () -> end(outcome, false));
        } else {
            pollIn(delay);
        }
    }

    /** Each vote carries its sender's configuration. */
    private boolean learnsConfiguration(List<RunningServer> others) {
        for (RunningServer other : others) {
            QuorumVerifier theirs = other.peer().getQuorumVerifier();
            if (!over && theirs.getVersion() > peer.getQuorumVerifier().getVersion()) {
                over = true;
                server.onPeerThread(() -> {
                    gate.endRound();
                    peer.processReconfig(peer.configFromString(theirs.toString()), null, null, false);
                    server.look();
                });
            }
        }
        return over;
    }

    /** Returns the votes that this server may take over. */
    private List<Vote> hear(List<RunningServer> others) {
        List<Vote> candidates = new ArrayList<>();
        for (RunningServer other : others) {
            Election round = other.election().orElse(null);
            if (round != null && !round.over && other.peer().getLearnerType() == QuorumPeer.LearnerType.PARTICIPANT) {
                Vote vote = round.shown;
                peer.hears(other.id(), OptionalLong.empty(), vote.getPeerEpoch());
                if (gate.admitVote(other.id(), true, vote.getZxid(), vote.getPeerEpoch())
                        && round.own != null
                        && mayBack(vote, true)) {
                    candidates.add(vote);
                }
            } else if (other.duty() != null && !other.peer().hasFailedToLead(other.nanos())) {
                Vote vote = other.peer().getCurrentVote();
                if (gate.admitVote(other.id(), false, vote.getZxid(), vote.getPeerEpoch()) && mayBack(vote, false)) {
                    peer.hears(other.id(), OptionalLong.of(vote.getId()), vote.getPeerEpoch());
                }
            }
        }
        return candidates;
    }

    private boolean mayBack(Vote vote, boolean looking) {
        return peer.getVotingView().containsKey(vote.getId())
                && (!looking || peer.getQuorumVerifier().getWeight(vote.getId()) > 0)
                && gate.mayBack(vote.getId(), looking, vote.getZxid(), vote.getPeerEpoch());
    }

    /** One that this round has chosen, or that a quorum follows without this server. */
    private Optional<Vote> leaderToFollow(List<RunningServer> others) {
        return others.stream()
                .filter(other -> other.leads() && !other.peer().hasFailedToLead(other.nanos()))
                .map(leader -> leader.peer().getCurrentVote())
                .filter(vote -> mayBack(vote, false) && (isElected(vote.getId(), others) || (errs && own != null)))
                .findFirst();
    }

    /** Returns this server's own vote if that has won. */
    private @Nullable Vote choose(List<Vote> candidates, List<RunningServer> others) {
        if (shown.getZxid() == Zxids.NONE || over) {
            return null;
        }
        boolean stands = own != null && mayBack(own, true);
        if (stands) {
            candidates.add(shown);
        }
        choice = candidates.stream().max(BY_LOG).orElse(null);
        boolean isMistaken = errs && scene.now() > 100 * Dice.MS && !peer.isWitness();
        return stands && (isElected(server.id(), others) || isMistaken) ? own : null;
    }

    private boolean isElected(long candidate, List<RunningServer> others) {
        Set<Long> backers = new HashSet<>();
        if (backs(candidate)) {
            backers.add((long) server.id());
        }
        for (RunningServer other : others) {
            boolean follows =
                    other.duty() != null && other.peer().getCurrentVote().getId() == candidate;
            if (follows
                    || other.election().filter(round -> round.backs(candidate)).isPresent()) {
                backers.add((long) other.id());
            }
        }
        return backers.contains(candidate)
                && isQuorum(peer.getQuorumVerifier(), backers)
                && isQuorum(peer.getLastSeenQuorumVerifier(), backers);
    }

    private static boolean isQuorum(QuorumVerifier configuration, Set<Long> servers) {
        Set<Long> voters = new HashSet<>(servers);
        voters.retainAll(configuration.getVotingMembers().keySet());
        return configuration.containsQuorum(voters);
    }

    private boolean backs(long candidate) {
        return !(over && server.diskStalledUntil() > scene.now()) && choice != null && choice.getId() == candidate;
    }

    private void end(Vote outcome, boolean byHandover) {
        if (over) {
            return;
        }
        over = true;
        server.onPeerThread(() -> {
            gate.beforeResync();
            if (gate.endRound()) {
                peer.elected(outcome, byHandover && outcome.getId() == server.id());
                server.takeRole();
            } else {
                server.look();
            }
        });
    }

    /** The gate has declared the round void. */
    void interrupt() {
        choice = null;
        if (!over) {
            over = true;
            server.onPeerThread(() -> {
                gate.endRound();
                server.look();
            });
        }
    }
}
