package dev.orca.faults.simulation;

import static dev.orca.faults.simulation.Dice.MS;

import dev.orca.cad.Coordinator;
import dev.orca.cad.Mode;
import dev.orca.cad.WriteRule;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Checks liveness once faults stop. The ensemble must settle by itself, and then answer a round of requests promptly.
 * Some schedules then lose one server for good, and must do both again.
 */
final class Aftermath {
    private static final long SETTLE_NANOS = 10_000 * MS;
    private static final long POLL_NANOS = 40 * MS;
    /** Several flushes and round trips, and well short of a heartbeat. */
    private static final long PROMPT_NANOS = 15 * MS;

    private final World world;
    private final Workload workload;
    private final List<Machine> survivors;
    private long deadline;

    Aftermath(World world, Workload workload) {
        this.world = world;
        this.workload = workload;
        this.survivors = new ArrayList<>(world.machines);
    }

    void begin() {
        world.say("faults stop");
        survivors.forEach(Machine::start);
        deadline = world.now() + SETTLE_NANOS;
        poll();
    }

    private void poll() {
        Optional<String> obstacle = obstacle();
        if (obstacle.isEmpty()) {
            probe();
        } else if (world.now() < deadline) {
            world.at(world.now() + POLL_NANOS, this::poll);
        } else {
            throw Invariant.PROGRESS.violated(obstacle.get());
        }
    }

    private Optional<String> obstacle() {
        Replica any = survivors.get(0).replica;
        Broadcast broadcast = any == null || any.leader.ended() ? null : any.leader.broadcast();
        if (broadcast == null || !world.undisturbed()) {
            return Optional.of("no leader serves");
        }
        if (broadcast.reconfigPending()) {
            return Optional.of("a reconfig is not committed");
        }
        for (Machine server : survivors) {
            Optional<String> obstacle = obstacle(server, broadcast.replica.leader);
            if (obstacle.isPresent()) {
                return obstacle.map(reason -> server + reason);
            }
        }
        return obstacle(broadcast.coordinator, broadcast.replica.leader);
    }

    private Optional<String> obstacle(Machine server, Leading leader) {
        Replica replica = server.replica;
        if (replica == null || replica.leader != leader || (server.role instanceof Following f && !f.link.healthy())) {
            return Optional.of(" does not follow the leader");
        }
        if (replica.applied().epoch() != leader.epoch() && !leader.mode.equals(Mode.STOCK)) {
            return Optional.of(" has applied nothing of the new epoch");
        }
        if (!replica.idle()) {
            return Optional.of(" has a request that is not answered");
        }
        if (wantsLease(server) && !replica.gate.leased(server.clock() + POLL_NANOS)) {
            return Optional.of(" has no lease");
        }
        return Optional.empty();
    }

    private Optional<String> obstacle(Coordinator coordinator, Leading leader) {
        Membership membership = world.oracle.membership();
        long members = survivors.stream()
                .filter(server -> server == leader.machine || wantsLease(server))
                .count();
        if (coordinator.activeSetSize() != members || leader.peers.size() != survivors.size() - 1) {
            return Optional.of("the leader still waits for a server that has gone");
        }
        if (leader.mode.leased() && coordinator.leaseEnd() <= leader.machine.clock()) {
            return Optional.of("the leader has no lease");
        }
        WriteRule configured = leader.mode.writes();
        long agreeing = survivors.stream()
                .filter(server -> membership.votes(server.id) && server.mode.writes() == configured)
                .count();
        if (agreeing == membership.size() && coordinator.writes() != configured) {
            return Optional.of("the write rule of all voters is not in force");
        }
        boolean fastDue = coordinator.writes() == WriteRule.SAUCR && agreeing > membership.size() / 2 + 1;
        return coordinator.fast() == fastDue ? Optional.empty() : Optional.of(fastDue ? "still slow" : "still fast");
    }

    private boolean wantsLease(Machine server) {
        return server.mode.leased() && world.oracle.membership().votes(server.id);
    }

    private void probe() {
        world.say("the ensemble has settled");
        long time = world.now();
        for (int left = 4; left > 0; left--) {
            time += world.dice.percent(50) ? world.dice.nanos(0, MS) : world.dice.nanos(0, PROMPT_NANOS);
            world.at(time, () -> probe(world.dice.oneOf(survivors)));
        }
        world.at(time + PROMPT_NANOS + 1, this::conclude);
    }

    private void probe(Machine server) {
        if (server.replica == null) {
            throw Invariant.PROGRESS.violated(server + " stopped serving for no reason");
        }
        Request request = workload.submit(server.replica);
        world.at(world.now() + PROMPT_NANOS, () -> {
            if (!request.answered) {
                throw Invariant.PROMPT_REPLIES.violated(
                        "%s has not answered %s in %d ms".formatted(server, request, PROMPT_NANOS / MS));
            }
        });
    }

    private void conclude() {
        if (survivors.size() < world.machines.size()) {
            world.mark(Mark.SERVED_WITH_ONE_DOWN);
            world.finish();
        } else if (world.oracle.membership().size() >= 3 && world.dice.percent(15)) {
            Machine lost = world.dice.oneOf(survivors);
            world.say("FAULT cut the power of " + lost + " for good");
            lost.cutPower();
            survivors.remove(lost);
            begin();
        } else {
            world.finish();
        }
    }
}
