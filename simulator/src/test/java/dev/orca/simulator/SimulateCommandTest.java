package dev.orca.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.simulator.story.Story;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class SimulateCommandTest {
    private record Result(int exitCode, List<String> lines) {
        String fromEnd(int index) {
            return lines.get(lines.size() - 1 - index);
        }
    }

    @Test
    void aCleanCampaignExitsWithZero() {
        Result result = simulate("--schedules 5");

        assertThat(result.exitCode()).isZero();
        assertThat(result.lines().get(0)).startsWith("5 schedules, ");
        assertThat(result.fromEnd(0)).isEqualTo("No violation.");
    }

    @Test
    void aViolationIsShrunkAndBothTheCommandAndTheStoryReplayIt(@TempDir Path folder) throws IOException {
        Result found = simulate("--plant no-opening-proposal --threads 3");
        Result replayed = simulate(found.fromEnd(0).replace("Replay: orca faults simulate ", ""));
        List<String> story = found.lines().subList(1, found.lines().size() - 2);
        Path file = Files.writeString(folder.resolve("saved"), "\ufeff" + String.join("\r\n", story));
        Result retold = simulate("--plant no-opening-proposal --trace --story " + file);

        assertThat(List.of(found, replayed, retold))
                .allSatisfy(result -> assertThat(result.exitCode()).isOne());
        assertThat(replayed.fromEnd(1)).isEqualTo(found.fromEnd(1));
        assertThat(story.get(1)).endsWith(retold.fromEnd(1).replaceFirst("Seed \\d+ ", ""));
        assertThat(Story.parse(String.join("\n", story)).steps())
                .hasSizeLessThan((int) replayed.lines().stream()
                                .filter(line -> line.startsWith("at "))
                                .count()
                        / 2);
    }

    @ParameterizedTest
    @CsvSource({
        "--plant typo, --plant must be one of none",
        "--schedules 0, --schedules must be at least 1",
        "--threads 0, --threads must be from 1",
        "--story missing, cannot read missing",
        "--story pom.xml, 'pom.xml, line 1'"
    })
    void badUsageExitsWithTwo(String arguments, String message) {
        Result result = simulate(arguments);

        assertThat(result.exitCode()).isEqualTo(2);
        assertThat(result.lines().get(0)).startsWith(message);
    }

    private static Result simulate(String arguments) {
        StringWriter output = new StringWriter();
        PrintWriter writer = new PrintWriter(output, true);
        int exitCode = new CommandLine(new SimulateCommand())
                .setOut(writer)
                .setErr(writer)
                .execute(arguments.split(" "));
        return new Result(exitCode, output.toString().lines().toList());
    }
}
