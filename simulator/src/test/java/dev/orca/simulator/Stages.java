package dev.orca.simulator;

import dev.orca.simulator.load.StageLoader;
import dev.orca.simulator.story.Bug;
import dev.orca.simulator.story.Outcome;
import dev.orca.simulator.story.Stage;
import dev.orca.simulator.story.Story;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Optional;
import java.util.stream.LongStream;

/** One class loader for all tests, since a new one takes seconds to get up to speed. */
final class Stages {
    static final Stage WITH_EVERY_BUG = StageLoader.load(EnumSet.allOf(Bug.class));

    private Stages() {}

    static Path storyFile(String name) {
        return Path.of("src/test/stories", name + ".story");
    }

    static Story story(Path file) throws IOException {
        return Story.parse(Files.readString(file));
    }

    /** A change to the server moves a story's delays, so it gets many seeds to go wrong with. */
    static Optional<Outcome> firstFailure(Story story, Bug bug, int seeds) {
        return LongStream.range(story.seed(), story.seed() + seeds)
                .mapToObj(seed -> WITH_EVERY_BUG.play(story.withSeed(seed), bug))
                .filter(outcome -> outcome.violation() != null)
                .findFirst();
    }
}
