package dev.orca.simulator.play;

import dev.orca.cad.Mode;
import dev.orca.cad.WriteRule;
import dev.orca.core.Zxids;
import dev.orca.core.role.Condition;
import dev.orca.core.role.Pipeline;
import dev.orca.core.role.Role;
import dev.orca.simulator.check.Reign;
import dev.orca.simulator.client.Crowd;
import dev.orca.simulator.machine.Endpoint;
import dev.orca.simulator.server.Ensemble;
import dev.orca.simulator.server.Machine;
import dev.orca.simulator.server.RunningServer;
import dev.orca.simulator.story.Dice;
import dev.orca.simulator.story.Knob;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Says what still keeps the servers that are not broken from serving as they should. */
record Settlement(Ensemble ensemble, Crowd crowd, Set<Machine> broken) {
    /** @param caughtUp whether each must also have applied all that was proposed */
    Optional<String> obstacle(boolean caughtUp) {
        RunningServer leader = ensemble.leader()
                .filter(server -> broken.contains(server.machine())
                        ? server.audit().pipeline().isPresent()
                        : server.serves())
                .orElse(null);
        if (leader == null) {
            return Optional.of("no leader serves" + reasons());
        }
        Reign reign = leader.audit().reign().orElseThrow();
        if (leader.peer().getLastSeenQuorumVerifier().getVersion()
                != leader.peer().getQuorumVerifier().getVersion()) {
            return Optional.of("a reconfig is not committed");
        }
        for (Machine machine : ensemble.machines()) {
            Optional<String> obstacle =
                    broken.contains(machine) ? Optional.empty() : obstacle(machine, leader, reign, caughtUp);
            if (obstacle.isPresent()) {
                return Optional.of(machine + obstacle.get() + reasons());
            }
        }
        if (crowd.isReconfiguring()) {
            return Optional.of("a reconfig is not answered");
        }
        return crowd.clients().stream()
                .filter(client -> !client.isIdle())
                .findFirst()
                .map(client ->
                        client + (client.isConnected() ? " has a request that is not answered" : " is not connected"))
                .or(() -> caughtUp ? orphan(reign) : obstacle(leader));
    }

    /** Longer timeouts would take most of a schedule to wait for. */
    private Optional<String> orphan(Reign reign) {
        boolean waits = ensemble.scene().setup().number(Knob.SESSION_MS) < 1000;
        return waits && reign.head().model().sessionCount() > crowd.size()
                ? Optional.of("a session without a client has not expired")
                : Optional.empty();
    }

    private String reasons() {
        StringBuilder reasons = new StringBuilder();
        for (RunningServer server : ensemble.scene().now() - ensemble.scene().faultsEnd() > 10_000 * Dice.MS
                ? ensemble.processes()
                : List.<RunningServer>of()) {
            server.run(() -> Optional.ofNullable(server.peer().replica().waiting())
                    .ifPresent(reason -> reasons.append("; ")
                            .append(server.machine())
                            .append(": ")
                            .append(reason)));
        }
        return reasons.toString();
    }

    private Optional<String> obstacle(Machine machine, RunningServer leader, Reign reign, boolean caughtUp) {
        if (machine.isWitness() && leader.machine().isZooKeeper()) {
            return Optional.empty();
        }
        RunningServer server = machine.process()
                .filter(process -> machine.isWitness() ? process.audit().hasRole() : process.serves())
                .orElse(null);
        if (server == null
                || server.isStopping()
                || !server.audit().reign().equals(Optional.of(reign))
                || !server.uplink().map(Endpoint::isHealthy).orElse(true)) {
            return Optional.of(" does not follow the leader");
        }
        if (machine.isWitness()) {
            return Optional.empty();
        }
        Pipeline core = server.audit().pipeline().orElseThrow();
        long applied = core.gate().applied();
        if (Zxids.epoch(applied) != reign.epoch() && !reign.mode().equals(Mode.STOCK)) {
            return Optional.of(" has applied nothing of the new epoch");
        }
        if (server.peer().replica().storage().tree().live().damage().isPresent()) {
            return Optional.of(" keeps a damaged tree");
        }
        if (caughtUp) {
            // ZooKeeper is sent only what is durable, and nothing here waits for the background flush.
            return reign.at(applied).equals(reign.head()) || machine.isZooKeeper()
                    ? Optional.empty()
                    : Optional.of(" lags behind");
        }
        return wantsLease(server, leader) && !condition(server).leased()
                ? Optional.of(" has no lease")
                : Optional.empty();
    }

    private Optional<String> obstacle(RunningServer leader) {
        Condition condition = condition(leader);
        Set<Long> voters = leader.peer().getVotingView().keySet();
        WriteRule configured = leader.config().mode().writes();
        List<RunningServer> present = ensemble.processes().stream()
                .filter(server -> !broken.contains(server.machine()))
                .toList();
        if (broken.stream().anyMatch(machine -> machine.process().isPresent())) {
            return Optional.empty();
        }
        long members = present.stream()
                .filter(server -> server.equals(leader) || wantsLease(server, leader))
                .count();
        if (leader.config().mode().leased() && condition.lead().orElseThrow().activeSetSize() != members) {
            return Optional.of("the leader still waits for a server that has gone");
        }
        long agreeing = present.stream()
                .filter(server -> voters.contains((long) server.id())
                        && server.config().mode().writes() == configured)
                .count();
        return agreeing == voters.size() && condition.mode().writes() != configured
                ? Optional.of("the write rule of all voters is not in force")
                : Optional.empty();
    }

    private static boolean wantsLease(RunningServer server, RunningServer leader) {
        return server.config().mode().leased()
                && !server.machine().isWitness()
                && !leader.machine().isZooKeeper()
                && leader.peer().getVotingView().containsKey((long) server.id());
    }

    static Condition condition(RunningServer server) {
        Condition[] found = new Condition[1];
        Role role = Objects.requireNonNull(server.peer().replica().tenure()).anyRole();
        server.run(() -> found[0] = role.condition().orElseThrow());
        return found[0];
    }
}
