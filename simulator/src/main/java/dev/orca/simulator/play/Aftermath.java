package dev.orca.simulator.play;

import dev.orca.simulator.client.Client;
import dev.orca.simulator.client.Crowd;
import dev.orca.simulator.machine.Scene;
import dev.orca.simulator.server.Ensemble;
import dev.orca.simulator.server.Machine;
import dev.orca.simulator.server.RunningServer;
import dev.orca.simulator.story.Action;
import dev.orca.simulator.story.Dice;
import dev.orca.simulator.story.Invariant;
import dev.orca.simulator.story.Knob;
import dev.orca.simulator.story.Mark;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Checks liveness once the faults stop. The ensemble must settle by itself, without the servers that stay broken if the
 * rest are a healthy quorum. It must then answer a round of requests promptly, and end with equal trees.
 */
final class Aftermath {
    private static final long SETTLE_NANOS = 20_000 * Dice.MS;
    private static final long POLL_NANOS = 30 * Dice.MS;
    private static final long OPERATOR_NANOS = 600 * Dice.MS;
    /** A leader leaves fast mode only then. */
    private static final long MISSED_HEARTBEATS_NANOS = 150 * Dice.MS;

    /** Several flushes and round trips, and well short of a heartbeat. */
    private static final long PROMPT_NANOS = 15 * Dice.MS;

    private static final List<Action> PROBES =
            List.of(Action.GET, Action.GET, Action.SET, Action.SET, Action.COMPARE_AND_SET, Action.SYNC);

    private final Ensemble ensemble;
    private final Crowd crowd;
    private final Scene scene;
    private final Dice dice;
    private final Operator operator;
    private final Set<Machine> broken;
    private final Nemesis nemesis;
    private long since;
    private long attendAt;
    private boolean probed;

    Aftermath(Ensemble ensemble, Crowd crowd, Nemesis nemesis) {
        this.ensemble = ensemble;
        this.crowd = crowd;
        this.scene = ensemble.scene();
        this.dice = scene.dice("aftermath");
        this.operator = new Operator(ensemble, crowd);
        this.nemesis = nemesis;
        this.broken = nemesis.broken();
    }

    void begin() {
        scene.say("the faults end" + (broken.isEmpty() ? "" : ", but for " + broken));
        ensemble.machines().forEach(machine -> machine.volume().disarm());
        broken.forEach(machine -> crowd.shun(machine.id()));
        since = scene.now();
        attendAt = since + OPERATOR_NANOS;
        scene.at(
                Math.max(since + (broken.isEmpty() ? PROMPT_NANOS : MISSED_HEARTBEATS_NANOS), nemesis.handoverEnd()),
                this::poll);
    }

    private void poll() {
        Optional<String> obstacle = new Settlement(ensemble, crowd, broken).obstacle(probed);
        if (obstacle.isEmpty() && !probed && !broken.isEmpty() && operator.areNeeded(broken)) {
            // The leader has yet to notice that it has no quorum.
            help();
        } else if (obstacle.isEmpty()) {
            if (probed) {
                conclude();
            } else {
                probe();
            }
            return;
        }
        if (scene.now() > since + SETTLE_NANOS) {
            scene.violated(Invariant.PROGRESS, obstacle.get());
        } else if (scene.now() >= attendAt) {
            attendAt = scene.now() + OPERATOR_NANOS;
            help();
        }
        scene.at(scene.now() + (probed ? Dice.MS * 3 : POLL_NANOS), this::poll);
    }

    private void help() {
        operator.raiseEpoch();
        if (broken.isEmpty()) {
            operator.attend(scene.now() - since);
        } else if (operator.areNeeded(broken)) {
            scene.say("OPERATOR mends " + broken);
            broken.forEach(Machine::mend);
            broken.clear();
            crowd.shunNone();
            since = scene.now();
        }
    }

    private void probe() {
        scene.say("the ensemble has settled");
        probed = true;
        // A member that is broken but not dead may hold a write up once, until it has lost its lease.
        boolean prompt = broken.stream().noneMatch(machine -> machine.process().isPresent())
                && !hidesLeases()
                && !mayFillAReserve();
        // A server may stop only now, over a write that failed earlier.
        int disturbances = scene.disturbances();
        long time = scene.now();
        for (int left = 4; left > 0; left--) {
            time += dice.percent(50) ? dice.nanos(0, Dice.MS) : dice.nanos(0, PROMPT_NANOS / 3);
            scene.at(time, () -> dice.oneOf(crowd.clients()).submit(dice.oneOf(PROBES), "/a"));
        }
        scene.at(time + PROMPT_NANOS, () -> {
            crowd.clients().stream()
                    .filter(client -> !client.isIdle() && prompt && scene.disturbances() == disturbances)
                    .filter(client -> !mayHaveMovedUnasked(client))
                    .findFirst()
                    .ifPresent(client -> scene.violated(
                            Invariant.PROMPT_REPLIES,
                            client + " has no reply after " + PROMPT_NANOS / Dice.MS + " ms"));
            poll();
        });
    }

    /** A leader that holds no lease itself does not show whether it still waits for another's. */
    private boolean hidesLeases() {
        return !ensemble.leader().orElseThrow().config().mode().leased()
                && (scene.story().has(Action.RESTART)
                        || Ensemble.modeNamed(scene.setup().text(Knob.MODE)).leased());
    }

    private boolean mayHaveMovedUnasked(Client client) {
        return !client.isConnected()
                && client.gaveUpAHandshake()
                && (scene.story().has(Action.STALL_LOOP) || scene.story().has(Action.SLOW_LINKS));
    }

    private boolean mayFillAReserve() {
        return !broken.isEmpty() && scene.setup().number(Knob.RESERVE_KB) < 1024;
    }

    private void conclude() {
        if (!broken.isEmpty()) {
            scene.mark(Mark.SERVED_WITH_SOME_BROKEN);
            if (Settlement.condition(ensemble.leader().orElseThrow())
                    .lead()
                    .orElseThrow()
                    .needsWitness()) {
                scene.mark(Mark.SERVED_BY_WITNESS);
            }
        }
        ensemble.processes().stream()
                .filter(RunningServer::serves)
                .forEach(server -> server.run(server.audit()::checkTree));
        scene.finish();
    }
}
