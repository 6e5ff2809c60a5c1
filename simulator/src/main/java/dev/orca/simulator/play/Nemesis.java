package dev.orca.simulator.play;

import dev.orca.core.lead.Leading;
import dev.orca.core.repair.Message;
import dev.orca.server.repair.Frame;
import dev.orca.server.replica.Tenure;
import dev.orca.simulator.client.Crowd;
import dev.orca.simulator.machine.Scene;
import dev.orca.simulator.server.Ensemble;
import dev.orca.simulator.server.Machine;
import dev.orca.simulator.server.RunningServer;
import dev.orca.simulator.story.Action;
import dev.orca.simulator.story.Argument;
import dev.orca.simulator.story.Dice;
import dev.orca.simulator.story.Step;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Causes the faults. */
final class Nemesis {
    /** A server that writes nothing for this long crashes anyway. */
    private static final long TRAP_NANOS = 60 * Dice.MS;

    /** For the others to give up on a server that stays broken, or on a socket that is half open. */
    private static final long NOTICE_NANOS = 1500 * Dice.MS;

    private final Ensemble ensemble;
    private final Crowd crowd;
    private final Scene scene;
    private final Dice dice;
    private final Vandal vandal;
    private final Set<Machine> broken = new LinkedHashSet<>();
    private long handoverEnd;

    Nemesis(Ensemble ensemble, Crowd crowd) {
        this.ensemble = ensemble;
        this.crowd = crowd;
        this.scene = ensemble.scene();
        this.dice = scene.dice("nemesis");
        this.vandal = new Vandal(ensemble);
    }

    /** Those that a fault has struck for ever. */
    Set<Machine> broken() {
        return broken;
    }

    /** Until then a leader may be on its way out. */
    long handoverEnd() {
        return handoverEnd;
    }

    void cause(Step step, int cued) {
        List<Machine> victims = victims(step.who(), cued);
        boolean lasts = step.action().argument() == Argument.DURATION;
        long until = step.lastsForever()
                ? Step.FOREVER
                : Math.min(scene.faultsEnd(), scene.now() + (lasts ? step.nanos() : 0));
        scene.say("FAULT " + step.deed() + ": " + victims);
        boolean silent = step.lastsForever() || step.action() == Action.BREAK_LINK;
        scene.disturb(Math.min(until, scene.faultsEnd()) + (silent ? NOTICE_NANOS : 200 * Dice.MS));
        if (step.lastsForever()) {
            broken.addAll(victims);
        }
        switch (step.action()) {
            case ISOLATE, MUTE -> partition(victims, step.action() == Action.ISOLATE, until);
            case SLOW_LINKS ->
                ensemble.network().slowDown(dice.nanosBetweenMs(20, 175), Math.min(until, scene.faultsEnd()));
            case RECONFIGURE ->
                crowd.reconfigure(ensemble.configuration(id -> victims.contains(ensemble.machine(id)), false));
            case DAMAGE, WIPE, LOSE_SIDE_FILES, ROLL_BACK, PURGE ->
                victims.forEach(victim -> vandal.strike(step, victim, until));
            default -> victims.forEach(victim -> strike(step, victim, until));
        }
    }

    private List<Machine> victims(String who, int cued) {
        return switch (who) {
            case "all" -> ensemble.machines();
            case "cued" -> List.of(ensemble.machine(cued));
            case "leader" ->
                List.of(ensemble.leader().map(RunningServer::machine).orElse(ensemble.machine(1)));
            default ->
                ensemble.machines().stream()
                        .filter(machine -> who.indexOf('0' + machine.id()) >= 0)
                        .toList();
        };
    }

    private void strike(Step step, Machine victim, long until) {
        switch (step.action()) {
            case STOP -> crash(victim, victim::stop, until);
            case KILL -> crash(victim, victim::kill, until);
            case CUT_POWER -> crash(victim, victim::cutPower, until);
            case KILL_IN_WRITE -> crashInWrite(victim, victim::kill, until);
            case CUT_POWER_IN_WRITE -> crashInWrite(victim, victim::cutPower, until);
            case FAIL_WRITE -> victim.volume().failSoon();
            case FILL_DISK -> victim.volume().fillUntil(until);
            case STALL_DISK -> victim.volume().stallUntil(until);
            case SET_CLOCK -> victim.clock().setWall(Long.parseLong(step.what()));
            case RESTART -> {
                if (!victim.isZooKeeper()) {
                    victim.useMode(Ensemble.modeNamed(step.what()));
                    crash(victim, victim::stop, scene.now() + dice.nanosBetweenMs(5, 60));
                }
            }
            case HAND_OVER -> ensemble.leader().ifPresent(leader -> handOver(leader, victim));
            default ->
                victim.process().filter(RunningServer::hasStarted).ifPresent(process -> strike(step, process, until));
        }
    }

    private void strike(Step step, RunningServer victim, long until) {
        switch (step.action()) {
            case PAUSE -> victim.pauseUntil(until);
            case SUSPEND -> {
                if (victim.isRunning()) {
                    victim.pauseUntil(until);
                    victim.clock().suspendUntil(until);
                }
            }
            case STALL_LOOP -> victim.port().anyLoop(dice).stallUntil(until);
            case BREAK_LINK -> breakLinks(victim);
            case SPOIL_MEMORY -> victim.later(0, victim::spoilMemory);
            case PRY -> victim.later(0, () -> pry(victim));
            default -> throw new IllegalArgumentException(step.toString());
        }
    }

    private static void pry(RunningServer victim) {
        try {
            victim.peer()
                    .healer()
                    .receive(RunningServer.STRANGER, Frame.of(1, new Message.AskRecords(0, Long.MAX_VALUE)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void crash(Machine victim, Runnable how, long until) {
        how.run();
        victim.startAt(until);
    }

    /** The trap stays for the next process if none runs, since a start has the most delicate writes of all. */
    private void crashInWrite(Machine victim, Runnable how, long until) {
        Runnable crash = () -> crash(victim, how, Math.max(until, scene.now() + Dice.MS));
        victim.volume().crashSoon(crash);
        if (victim.process().isPresent()) {
            scene.at(scene.now() + TRAP_NANOS, () -> {
                if (victim.volume().disarm() && !scene.calm()) {
                    crash.run();
                }
            });
        }
    }

    private void handOver(RunningServer leader, Machine successor) {
        Tenure tenure = leader.peer().replica().tenure();
        if (tenure != null && leader.serves()) {
            handoverEnd = scene.now() + 700 * Dice.MS;
            leader.later(0, () -> tenure.engine().post(() -> ((Leading) tenure.role()).handOverTo(successor.id())));
        }
    }

    private void partition(List<Machine> side, boolean bothWays, long until) {
        for (Machine inside : side) {
            for (Machine outside : ensemble.machines()) {
                if (!side.contains(outside)) {
                    ensemble.network().block(inside.id(), outside.id(), until);
                    ensemble.network().block(outside.id(), inside.id(), bothWays ? until : 0);
                }
            }
        }
    }

    /** Its own link, or as a leader all of its learners'. */
    private void breakLinks(RunningServer victim) {
        boolean learnersNotice = dice.percent(70);
        for (RunningServer server : ensemble.processes()) {
            server.uplink()
                    .filter(socket -> server.equals(victim) || socket.other().site() == victim.id())
                    .ifPresent(socket -> {
                        socket.sever();
                        (learnersNotice ? socket : socket.other()).notice();
                    });
        }
    }
}
