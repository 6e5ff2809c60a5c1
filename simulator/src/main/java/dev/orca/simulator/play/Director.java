package dev.orca.simulator.play;

import dev.orca.simulator.client.Crowd;
import dev.orca.simulator.machine.Scene;
import dev.orca.simulator.story.Cue;
import dev.orca.simulator.story.Dice;
import dev.orca.simulator.story.Knob;
import dev.orca.simulator.story.Step;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Starts each step at its time, or at its cue. What would come after the end of the faults is left out. */
final class Director {
    private final Scene scene;
    private final Nemesis nemesis;
    private final Crowd crowd;
    private final Dice dice;
    private final long raceNanos;
    private final Map<Cue, List<Step>> waiting = new EnumMap<>(Cue.class);

    Director(Scene scene, Nemesis nemesis, Crowd crowd) {
        this.scene = scene;
        this.nemesis = nemesis;
        this.crowd = crowd;
        this.dice = scene.dice("director");
        this.raceNanos = 1000L
                * (2L * scene.setup().number(Knob.LINK_MICROS) + scene.setup().number(Knob.DISK_MICROS));
    }

    void begin() {
        scene.onCue(this::cued);
        for (Step step : scene.story().steps()) {
            scene.at(1000 * step.atMicros(), () -> {
                if (step.cue() == Cue.NOW) {
                    perform(step, 1);
                } else {
                    waiting.computeIfAbsent(step.cue(), cue -> new ArrayList<>())
                            .add(step);
                }
            });
        }
    }

    private void cued(Cue cue, int server) {
        List<Step> due = waiting.remove(cue);
        if (due != null) {
            long time =
                    scene.now() + (dice.percent(30) ? 0 : dice.nanos(0, dice.percent(70) ? raceNanos : 4 * raceNanos));
            scene.at(time, () -> due.forEach(step -> perform(step, server)));
        }
    }

    private void perform(Step step, int cued) {
        if (scene.calm()) {
            return;
        }
        if (step.action().isFault()) {
            nemesis.cause(step, cued);
        } else {
            crowd.act(step);
        }
    }
}
