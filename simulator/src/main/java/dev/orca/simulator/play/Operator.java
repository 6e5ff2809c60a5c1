package dev.orca.simulator.play;

import dev.orca.saucr.Standing;
import dev.orca.server.recovery.LossConsent;
import dev.orca.server.storage.Storage;
import dev.orca.simulator.check.Oracle;
import dev.orca.simulator.client.Client;
import dev.orca.simulator.client.Crowd;
import dev.orca.simulator.machine.Scene;
import dev.orca.simulator.server.Ensemble;
import dev.orca.simulator.server.Machine;
import dev.orca.simulator.server.RunningServer;
import dev.orca.simulator.story.Action;
import dev.orca.simulator.story.Dice;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The last resort of an ensemble that does not recover. It acts only where the servers are right to wait for it. */
final class Operator {
    private static final long DISCARD_NANOS = 6000 * Dice.MS;
    private static final long UPGRADE_NANOS = 12_000 * Dice.MS;

    private final Ensemble ensemble;
    private final Crowd crowd;
    private final Scene scene;
    private final Oracle oracle;

    Operator(Ensemble ensemble, Crowd crowd) {
        this.ensemble = ensemble;
        this.crowd = crowd;
        this.scene = ensemble.scene();
        this.oracle = ensemble.oracle();
    }

    /** Whether the others may rightly wait for these servers. */
    boolean areNeeded(Set<Machine> broken) {
        List<RunningServer> others = ensemble.processes().stream()
                .filter(server -> !broken.contains(server.machine()))
                .toList();
        return oracle.amnesia()
                || others.isEmpty()
                || witnessesCannotHelp(others)
                || others.stream().anyMatch(server -> !isIntact(server) || !isQuorum(server, others));
    }

    /** Whether the data voters among them are no quorum, and a witness rightly does not make up for that. */
    private boolean witnessesCannotHelp(List<RunningServer> servers) {
        List<RunningServer> trees =
                servers.stream().filter(server -> !server.machine().isWitness()).toList();
        if (servers.stream().allMatch(server -> isQuorum(server, trees))) {
            return false;
        }
        // A reconfig needs a quorum of data voters, and only those with the log from the floor on can fill a witness.
        return ensemble.machines().stream().anyMatch(Machine::isZooKeeper)
                || servers.stream()
                        .anyMatch(server -> isReconfiguring(server)
                                || server.machine().isHarmed()
                                || server.machine().hasTakenSnapshot()
                                || (server.machine().isWitness()
                                        && !server.machine().hasHadRole())
                                || String.valueOf(server.peer().replica().waiting())
                                        .contains("is full"));
    }

    private static boolean isIntact(RunningServer server) {
        return isWhole(server) && server.peer().replica().recovery().standing() == Standing.INTACT;
    }

    private static boolean isWhole(RunningServer server) {
        Storage storage = server.peer().replica().storage();
        return storage.fenced().isEmpty() && !storage.empty();
    }

    /** In both configurations that this server knows. */
    private static boolean isQuorum(RunningServer judge, List<RunningServer> servers) {
        return Stream.of(judge.peer().getQuorumVerifier(), judge.peer().getLastSeenQuorumVerifier())
                .allMatch(configuration -> configuration.containsQuorum(servers.stream()
                        .map(server -> (long) server.id())
                        .filter(configuration.getVotingMembers()::containsKey)
                        .collect(Collectors.toSet())));
    }

    /** Without a lineage in common, a server that has promised a later epoch stays out until the next election. */
    void raiseEpoch() {
        ensemble.leader().filter(RunningServer::serves).ifPresent(leader -> {
            boolean stuck = ensemble.processes().stream()
                    .anyMatch(server -> (server.machine().isZooKeeper()
                                    || leader.machine().isZooKeeper()
                                    || oracle.amnesia()
                                    || server.peer().replica().lineage().get().epoch() == 0)
                            && server.peer().replica().storage().acceptedEpoch()
                                    > leader.audit().reign().orElseThrow().epoch());
            if (stuck) {
                scene.say("OPERATOR restarts " + leader.machine());
                scene.disturb(scene.now() + 500 * Dice.MS);
                leader.machine().kill();
                leader.machine().start();
            }
        });
    }

    /** All servers are up, and have had this long. */
    void attend(long waitedNanos) {
        List<RunningServer> servers = ensemble.processes();
        if (servers.isEmpty()) {
            // The only one has just met a fault from before, and is starting again.
            return;
        }
        if (waitedNanos > UPGRADE_NANOS && upgradeForAWitness(servers)) {
            return;
        }
        // A witness follows no ZooKeeper, so it makes up no quorum beside one.
        boolean mixed = servers.stream().anyMatch(server -> server.machine().isZooKeeper());
        List<RunningServer> whole = servers.stream()
                .filter(server -> isWhole(server) && !(mixed && server.machine().isWitness()))
                .toList();
        // A reconfig may have come to need a server that has never synced, and which so cannot know that it is new.
        boolean harmed = scene.story().has(Action.RECONFIGURE)
                || servers.stream().anyMatch(server -> server.machine().isHarmed());
        if (harmed && waitedNanos > 2000 * Dice.MS && servers.stream().anyMatch(server -> !isQuorum(server, whole))) {
            oracle.forgetPromises();
        }
        RunningServer furthest = servers.stream()
                .max(Comparator.comparing(RunningServer::serves)
                        .thenComparing(server -> !server.machine().isWitness())
                        .thenComparing(server -> server.peer().getVotingView().containsKey((long) server.id()))
                        .thenComparing(server -> server.peer().replica().log().lastZxid()))
                .orElseThrow();
        for (RunningServer server : servers) {
            server.later(
                    0,
                    () -> attend(
                            server,
                            waitedNanos,
                            server.equals(furthest)
                                    || furthest.peer().replica().storage().empty()));
        }

        if (oracle.amnesia()) {
            crowd.clients().stream()
                    .filter(client -> !client.isConnected() && furthest.serves())
                    .forEach(Client::restart);
        }
    }

    /** A witness may elect a ZooKeeper time and again, and then asks for this. Returns whether it has. */
    private boolean upgradeForAWitness(List<RunningServer> servers) {
        Optional<Machine> zooKeeper = servers.stream()
                .map(RunningServer::machine)
                .filter(Machine::isZooKeeper)
                .findFirst();
        boolean asked = zooKeeper.isPresent()
                && servers.stream()
                        .anyMatch(
                                server -> String.valueOf(server.peer().replica().waiting())
                                        .contains("Run this release"));
        if (asked) {
            scene.say("OPERATOR upgrades " + zooKeeper.get());
            zooKeeper.get().upgrade();
        }
        return asked;
    }

    private void attend(RunningServer server, long waitedNanos, boolean keepsData) {
        String reason = server.peer().replica().waiting();
        if (reason == null || server.serves()) {
            return;
        }
        boolean lacksIntact = server.leads()
                && (reason.contains("Too few intact")
                        || (reason.contains("bring back") && (anyAbstains() || isReconfiguring(server))));
        boolean discards = oracle.amnesia()
                && waitedNanos > DISCARD_NANOS
                && !keepsData
                && !server.peer().replica().storage().empty();
        try {
            if (discards) {
                LossConsent.grantDiscard(server.dataDir());
            } else if ((lacksIntact || oracle.amnesia())
                    && !server.peer().replica().recovery().acceptsLoss()) {
                LossConsent.grant(server.dataDir());
            } else {
                return;
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        scene.say("OPERATOR " + (discards ? "discards the data of " : "accepts a loss on ") + server.machine() + ": "
                + reason);
        oracle.operatorConsents();
    }

    /** A future voter that is ahead of the leader counts as absent. */
    private static boolean isReconfiguring(RunningServer leader) {
        return leader.peer().getLastSeenQuorumVerifier().getVersion()
                > leader.peer().getQuorumVerifier().getVersion();
    }

    private boolean anyAbstains() {
        return ensemble.processes().stream().anyMatch(server -> !isWhole(server));
    }
}
