package dev.orca.simulator;

import dev.orca.simulator.story.Bug;
import dev.orca.simulator.story.Invariant;
import dev.orca.simulator.story.Knob;
import dev.orca.simulator.story.Outcome;
import dev.orca.simulator.story.Setup;
import dev.orca.simulator.story.Stage;
import dev.orca.simulator.story.Step;
import dev.orca.simulator.story.Story;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Takes from a failing story all that the failure does not need. */
final class Shrinker {
    /** A shorter story has other delays, so it gets several seeds to fail with. */
    private static final int SEEDS_TRIED = 12;

    private static final int MAX_PLAYS = 5000;

    private final Stage stage;
    private final Bug bug;
    private final Invariant broken;
    private Outcome smallest;
    private int plays;

    private Shrinker(Stage stage, Bug bug, Outcome failure) {
        this.stage = stage;
        this.bug = bug;
        this.broken = Objects.requireNonNull(failure.violation()).invariant();
        this.smallest = failure;
    }

    static Outcome shrink(Stage stage, Bug bug, Outcome failure) {
        Shrinker shrinker = new Shrinker(stage, bug, failure);
        Story before;
        do {
            before = shrinker.story();
            shrinker.dropSteps();
            shrinker.resetKnobs();
        } while (!shrinker.story().equals(before));
        return shrinker.smallest;
    }

    private void dropSteps() {
        for (int run = Math.max(1, story().steps().size() / 2); run > 0; run /= 2) {
            for (int end = story().steps().size(); end > 0; end -= run) {
                List<Step> fewer = new ArrayList<>(story().steps());
                fewer.subList(Math.max(0, end - run), end).clear();
                keepIfItFails(new Story(story().seed(), story().setup(), fewer));
            }
        }
    }

    private void resetKnobs() {
        for (Knob knob : List.copyOf(story().setup().changed().keySet())) {
            Setup plainer = story().setup().plain(knob);
            if (plainer.number(Knob.VOTERS) <= plainer.number(Knob.SERVERS)) {
                keepIfItFails(new Story(story().seed(), plainer, story().steps()));
            }
        }
    }

    private void keepIfItFails(Story candidate) {
        for (int i = 0; i < SEEDS_TRIED && plays++ < MAX_PLAYS; i++) {
            Outcome outcome = stage.play(candidate.withSeed(candidate.seed() + i), bug);
            if (outcome.violates(broken)) {
                smallest = outcome;
                return;
            }
        }
    }

    private Story story() {
        return smallest.story();
    }
}
