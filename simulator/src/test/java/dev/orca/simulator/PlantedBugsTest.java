package dev.orca.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.simulator.story.Bug;
import dev.orca.simulator.story.Names;
import dev.orca.simulator.story.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each story is what the shrinker left of the first schedule that caught its bug. Its first line names the invariant. */
class PlantedBugsTest {
    @ParameterizedTest
    @EnumSource(names = "NONE", mode = EnumSource.Mode.EXCLUDE)
    void isCaught(Bug bug) throws IOException {
        Path file = Stages.storyFile("planted/" + Names.of(bug));

        Outcome caught = Stages.firstFailure(Stages.story(file), bug, 3000).orElseThrow();

        assertThat("# " + Names.of(caught.violation().invariant()))
                .isEqualTo(Files.readAllLines(file).get(0));
        assertThat(Stages.WITH_EVERY_BUG.play(caught.story(), Bug.NONE).violation())
                .as("without the bug")
                .isNull();
    }
}
