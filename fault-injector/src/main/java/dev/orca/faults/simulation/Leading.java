package dev.orca.faults.simulation;

import dev.orca.cad.Mode;
import dev.orca.cad.QuietPeriod;
import dev.orca.cad.Quorum;
import dev.orca.faults.simulation.Peer.Stage;
import dev.orca.saucr.EpochRule;
import dev.orca.saucr.EpochRule.Answer;
import dev.orca.saucr.EpochRule.Verdict;
import dev.orca.saucr.Sizes;
import dev.orca.saucr.Standing;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A candidate's handshake, and the connections of the leader that it becomes. {@link Broadcast} does the rest. */
final class Leading extends Role {
    final Mode mode;
    final List<Peer> peers = new ArrayList<>();

    private final Quorum electorate;
    private final QuietPeriod quiet;
    private final Map<Long, Mode> modes = new TreeMap<>();
    private final Runnable tick = this::tick;
    private long epoch;
    private @Nullable EpochRule rule;
    /** On this machine's clock; zero until the epoch is established. */
    private long epochQuorumAt;

    private @Nullable Broadcast broadcast;
    private long hadQuorumAt;

    Leading(World world, Machine machine) {
        super(world, machine);
        this.mode = machine.mode;
        this.electorate = disk.electorate();
        this.quiet = new QuietPeriod(
                electorate.voters(),
                electorate.isPlainMajority() ? machine.configChangedAt : Long.MAX_VALUE,
                machine.roleEndedAt);
        this.hadQuorumAt = world.now();
    }

    void begin() {
        disk.force();
        modes.put((long) machine.id, mode);
        quiet.letGo(machine.id);
        Leading resigned = machine.resignedLeader;
        if (resigned != null && resigned.epoch == disk.currentEpoch) {
            quiet.letGo(resigned.machine.id);
        }
        afterHeartbeat(tick);
        proceed();
    }

    long epoch() {
        return epoch;
    }

    long epochStart() {
        return Entry.epochStart(epoch);
    }

    @Nullable
    Broadcast broadcast() {
        return broadcast;
    }

    private void tick() {
        for (int i = peers.size() - 1; i >= 0; i--) {
            Peer peer = peers.get(i);
            if (peer.link.healthy()) {
                peer.healthyAt = world.now();
            } else if (world.now() - peer.healthyAt > machine.patienceNanos) {
                drop(peer);
            }
        }
        if (broadcast != null && hasQuorum(disk.membership)) {
            hadQuorumAt = world.now();
        } else if (world.now() - hadQuorumAt > machine.patienceNanos + 100 * Dice.MS) {
            leave("it has no quorum");
            return;
        }
        afterHeartbeat(tick);
        burst();
    }

    private boolean hasQuorum(Membership membership) {
        int present = 1;
        for (Peer peer : peers) {
            present += peer.stage == Stage.SYNCED && membership.votes(peer.id) ? 1 : 0;
        }
        return present > membership.size() / 2;
    }

    void receive(Link link, Message message) {
        Peer peer = peer(link.learner.machine.id);
        if (message instanceof Message.Hello hello) {
            accept(new Peer(world, link, hello.acceptedEpoch()), peer);
        } else if (peer != null && peer.link == link) {
            receive(peer, message);
        }
    }

    private void receive(Peer peer, Message message) {
        if (message instanceof Message.Reported reported) {
            if (broadcast != null) {
                broadcast.report(peer, reported.report());
                wake();
            }
        } else if (message instanceof Message.Forward forward && broadcast != null) {
            broadcast.propose(forward.write());
            wake();
        } else if (message instanceof Message.Promise promise) {
            promised(peer, promise);
        } else if (message instanceof Message.Synced) {
            peer.stage = Stage.SYNCED;
            if (broadcast != null) {
                broadcast.joined(peer);
            }
            proceed();
        } else if (message instanceof Message.Closed) {
            drop(peer);
            wake();
        } else {
            throw new IllegalStateException(machine + " did not expect " + message);
        }
    }

    private void accept(Peer peer, @Nullable Peer earlier) {
        if (earlier != null) {
            world.mark(Mark.RECONNECT_OVER_OPEN_SOCKET);
            if (world.planted(Bug.KEEP_OLD_ACKS)) {
                peers.remove(earlier);
            } else {
                drop(earlier);
            }
        }
        peers.add(peer);
        if (epoch != 0 && peer.acceptedEpoch > epoch) {
            leave(peer.link.learner.machine + " has promised a later epoch");
        } else {
            proceed();
        }
    }

    private void drop(Peer peer) {
        peers.remove(peer);
        peer.link.toLearner(new Message.Closed());
        if (broadcast != null) {
            broadcast.left(peer);
        }
    }

    private void promised(Peer peer, Message.Promise promise) {
        peer.stage = Stage.PROMISED;
        if (!peer.observer) {
            quiet.letGo(peer.id);
            if (epochQuorumAt == 0) {
                if (!world.planted(Bug.QUIET_FROM_OWN_ROLE)) {
                    quiet.leftRoleAt(machine.clock() - promise.roleEndedNanos());
                }
                disk.roster = disk.roster.newer(promise.roster());
            }
            modes.put(peer.id, promise.mode());
            if (rule != null && promise.first()) {
                rule.answer(peer.id, asUnderstood(promise.answer()));
            }
        }
        proceed();
    }

    private Answer asUnderstood(Answer answer) {
        boolean blind = world.planted(Bug.NO_INTACT_IN_RECONFIG) && !electorate.isPlainMajority();
        return new Answer(
                world.planted(Bug.OUTRANKED_LEADS) ? disk.position() : answer.position(),
                blind ? Standing.INTACT : answer.standing(),
                answer.acceptsLoss());
    }

    /** Takes every step of the handshake that can be taken. */
    private void proceed() {
        if (epoch == 0 && quorumAt(Stage.CONNECTED, electorate)) {
            chooseEpoch();
        }
        if (rule != null && epochQuorumAt == 0) {
            judge(rule.verdict());
        }
        if (ended()) {
            return;
        }
        if (epochQuorumAt != 0) {
            modes.forEach((server, seen) -> disk.roster = disk.roster.seen(server, seen, epochStart()));
            modes.clear();
        }
        if (broadcast != null) {
            broadcast.rosterChanged();
        } else if (epochQuorumAt != 0 && quorumAt(Stage.SYNCED, electorate)) {
            machine.becomeIntact();
            broadcast = new Broadcast(this, quiet, epochQuorumAt);
            broadcast.begin();
        }
        for (Peer peer : peers) {
            // Servers without a vote join only a leader that serves.
            if (epoch != 0
                    && (broadcast != null
                            || (!peer.observer && electorate.voters().contains(peer.id)))) {
                nextStep(peer);
            }
        }
        wake();
    }

    private void nextStep(Peer peer) {
        if (peer.stage == Stage.CONNECTED) {
            peer.stage = Stage.OFFERED_EPOCH;
            peer.link.toLearner(new Message.NewEpoch(epoch));
        } else if (peer.stage == Stage.PROMISED && epochQuorumAt != 0) {
            peer.stage = Stage.SYNCING;
            peer.sent = broadcast == null ? disk.logged : broadcast.replica.applied();
            peer.link.toLearner(new Message.Sync(peer.sent));
        }
    }

    private void chooseEpoch() {
        epoch = disk.acceptedEpoch + 1;
        for (Peer peer : peers) {
            epoch = Math.max(epoch, peer.acceptedEpoch + 1);
        }
        disk.acceptedEpoch = epoch;
        Sizes sizes = Sizes.of(electorate.voters().size());
        if (world.planted(Bug.ONE_INTACT_FEWER)) {
            sizes = new Sizes(sizes.fastQuorum(), sizes.intactNeeded() - 1);
        }
        rule = new EpochRule(machine.id, asUnderstood(machine.answer()), electorate, sizes);
    }

    private void judge(Verdict verdict) {
        if (verdict instanceof Verdict.Outranked outranked) {
            world.mark(Mark.CANDIDATE_OUTRANKED);
            leave("server " + outranked.server() + " is ahead");
        } else if (verdict instanceof Verdict.TooFewIntact waiting) {
            world.mark(Mark.TOO_FEW_INTACT);
            // The operator's last resort, so that it cannot hide an ensemble that should have healed by itself.
            machine.acceptsLoss |= world.undisturbed()
                    && waiting.absent().stream()
                            .allMatch(id -> world.machine(id).observer());
        } else if (verdict instanceof Verdict.Establish establish) {
            if (machine.standing == Standing.RECOVERING) {
                world.mark(Mark.RECOVERING_SERVER_LED);
            }
            world.nemesis.ambush();
            epochQuorumAt = machine.clock();
            disk.currentEpoch = epoch;
            world.machines.forEach(server -> server.acceptsLoss = false);
            world.oracle.established(machine, epoch, establish.withLoss());
        }
    }

    boolean quorumAt(Stage stage, Quorum quorum) {
        Set<Long> servers = new HashSet<>();
        servers.add((long) machine.id);
        for (Peer peer : peers) {
            if (peer.stage == stage && !peer.observer && !demoted(peer)) {
                servers.add(peer.id);
            }
        }
        return quorum.reachedBy(servers);
    }

    /** It has yet to hear of the reconfig that made it an observer. */
    private boolean demoted(Peer peer) {
        return broadcast != null && peer.link.learner.machine.observerUnder(disk.membership);
    }

    private @Nullable Peer peer(int id) {
        for (Peer peer : peers) {
            if (peer.id == id) {
                return peer;
            }
        }
        return null;
    }

    @Override
    void burst() {
        if (broadcast != null) {
            broadcast.burst();
        }
    }

    @Override
    void sayFarewell() {
        if (broadcast != null) {
            broadcast.coordinator.resign();
            peers.forEach(peer -> peer.link.toLearner(new Message.Resigned()));
        }
    }

    @Override
    void closeSockets() {
        peers.forEach(peer -> peer.link.toLearner(new Message.Closed()));
    }
}
