package dev.orca.simulator.play;

import dev.orca.simulator.check.Oracle;
import dev.orca.simulator.disk.Harm;
import dev.orca.simulator.machine.Scene;
import dev.orca.simulator.server.Ensemble;
import dev.orca.simulator.server.Machine;
import dev.orca.simulator.server.RunningServer;
import dev.orca.simulator.story.Action;
import dev.orca.simulator.story.Dice;
import dev.orca.simulator.story.Knob;
import dev.orca.simulator.story.Step;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Changes servers' files behind their backs. A volume suffers once in a schedule: two flaws that hide each other are
 * beyond what a server can notice.
 */
final class Vandal {

    private final List<Machine> machines;
    private final Scene scene;
    private final Oracle oracle;
    private final Set<Machine> strangers = new HashSet<>();
    private boolean lineageLost;
    private boolean epochsLost;

    Vandal(Ensemble ensemble) {

        this.machines = ensemble.machines();
        this.scene = ensemble.scene();
        this.oracle = ensemble.oracle();
    }

    void strike(Step step, Machine victim, long until) {
        if (step.action() == Action.PURGE) {
            new Harm(victim.volume()).purge();
            return;
        }
        if (victim.isHarmed() || victim.isZooKeeper() || wouldHideAFork(step, victim)) {
            return;
        }
        lineageLost |= losesLineage(step);
        epochsLost |= losesEpochs(step);
        switch (step.action()) {
            case DAMAGE -> damage(victim, step.what());
            case WIPE -> wipe(victim, until);
            case ROLL_BACK -> rollBack(victim, until);
            default -> {
                victim.cutPower();
                victim.harm().loseSideFiles();
                estrange(victim);
                victim.startAt(scene.now() + Dice.MS);
            }
        }
    }

    /** Only a lineage tells a second history with the same zxids from the first, and ZooKeeper has none. */
    private boolean wouldHideAFork(Step step, Machine victim) {
        boolean forgets =
                step.action() == Action.ROLL_BACK || (step.action() != Action.DAMAGE && areMostStrangersWith(victim));
        return (forgets && !scene.setup().text(Knob.ZOOKEEPER).equals("none"))
                || (losesLineage(step) && epochsLost)
                || (losesEpochs(step) && lineageLost);
    }

    private static boolean losesLineage(Step step) {
        return step.action() == Action.LOSE_SIDE_FILES || step.what().equals("side-file");
    }

    private static boolean losesEpochs(Step step) {
        return step.action() == Action.WIPE || step.action() == Action.ROLL_BACK;
    }

    private boolean areMostStrangersWith(Machine victim) {
        long count = machines.stream()
                .filter(machine -> machine.equals(victim) || strangers.contains(machine) || !machine.hasHadRole())
                .count();
        return count > oracle.fewestVoters() / 2 || scene.setup().has(Knob.WEIGHTS);
    }

    /** Not after a power cut, when it would pass for a torn write. */
    private void damage(Machine victim, String kind) {
        if (!victim.isPoweredOff()
                && victim.process().map(RunningServer::hasStarted).orElse(true)) {
            oracle.diskHarmed(victim.id());
            victim.harm().damage(kind).ifPresent(deed -> {
                scene.say("  on " + victim + ": " + deed);
                if (deed.endsWith("lineage")) {
                    estrange(victim);
                }
            });
        }
    }

    /** Enough empty servers start a new ensemble, since they cannot know of the old. */
    private void wipe(Machine victim, long until) {
        victim.kill();
        oracle.diskHarmed(victim.id());
        victim.harm().wipe();
        victim.startAt(until);
        estrange(victim);
    }

    /** One more server no longer knows the ensemble's name. */
    private void estrange(Machine victim) {
        strangers.add(victim);
        if (areMostStrangersWith(victim)) {
            oracle.forgetPromises();
        }
    }

    /** The server cannot tell, so only the others can keep what it has forgotten. */
    private void rollBack(Machine victim, long time) {
        Runnable restore = victim.harm().backUp();
        scene.at(Math.min(time, scene.faultsEnd() - 1), () -> {
            scene.say("FAULT the volume of " + victim + " goes back");
            victim.cutPower();
            oracle.diskHarmed(victim.id());
            oracle.forgetPromises();
            restore.run();
            victim.startAt(scene.now() + Dice.MS);
        });
    }
}
