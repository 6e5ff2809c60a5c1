package dev.orca.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.simulator.story.Bug;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Stories that have shown a real bug. */
class ScenarioTest {
    static List<Path> stories() throws IOException {
        try (Stream<Path> files = Files.list(Path.of("src/test/stories/fixed"))) {
            return files.sorted().toList();
        }
    }

    @ParameterizedTest
    @MethodSource("stories")
    void holds(Path file) throws IOException {
        assertThat(Stages.firstFailure(Stages.story(file), Bug.NONE, 40)).isEmpty();
    }
}
