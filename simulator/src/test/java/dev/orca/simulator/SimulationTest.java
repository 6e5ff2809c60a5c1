package dev.orca.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.simulator.load.StageLoader;
import dev.orca.simulator.story.Author;
import dev.orca.simulator.story.Bug;
import dev.orca.simulator.story.Mark;
import dev.orca.simulator.story.Stage;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SimulationTest {
    private static final int SCHEDULES = 2000;

    @Test
    void aSliceOfTheCampaignHoldsAndTakesEveryRareTurn() throws InterruptedException {
        Campaign campaign = new Campaign(1, SCHEDULES, seed -> Stages.WITH_EVERY_BUG.play(Author.write(seed), Bug.NONE))
                .run(2, finished -> {});

        assertThat(campaign.failure()).isEmpty();
        assertThat(Mark.values())
                .allSatisfy(mark ->
                        assertThat(campaign.reached(mark)).as("%s", mark).isPositive());
        assertThat(StageLoader.unusedBy(Stages.WITH_EVERY_BUG))
                .as("rules that no longer apply")
                .isEmpty();
    }

    /** Another JVM has other addresses, another order in its immutable sets, and classes that are not yet initialised. */
    @Test
    void aSeedReplaysExactlyInAnotherProcess(@TempDir Path folder) throws Exception {
        Path output = folder.resolve("traces");
        Process other = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Traces.class.getName(),
                        output.toString())
                .inheritIO()
                .start();
        List<String> here = Traces.of(Stages.WITH_EVERY_BUG);

        assertThat(other.waitFor()).isZero();
        assertThat(here).hasSizeGreaterThan(10_000).isEqualTo(Files.readAllLines(output));
    }

    @Test
    void aScheduleStartsNoThread() {
        Stages.WITH_EVERY_BUG.play(Author.write(1), Bug.NONE);
        long before = ManagementFactory.getThreadMXBean().getTotalStartedThreadCount();

        LongStream.rangeClosed(2, 50).forEach(seed -> Stages.WITH_EVERY_BUG.play(Author.write(seed), Bug.NONE));

        assertThat(ManagementFactory.getThreadMXBean().getTotalStartedThreadCount())
                .isEqualTo(before);
    }

    static final class Traces {
        public static void main(String[] arguments) throws IOException {
            Files.write(Path.of(arguments[0]), of(StageLoader.load(Set.of())));
        }

        static List<String> of(Stage stage) {
            List<String> lines = new ArrayList<>();
            LongStream.rangeClosed(1, 60)
                    .forEach(seed -> stage.play(
                            Author.write(seed), Bug.NONE, text -> text.lines().forEach(lines::add)));
            return lines;
        }
    }
}
