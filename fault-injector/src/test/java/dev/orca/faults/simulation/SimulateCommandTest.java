package dev.orca.faults.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.faults.FaultsCommand;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import org.junit.jupiter.api.Test;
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
        Result result = faults("simulate --schedules 20");

        assertThat(result.exitCode()).isZero();
        assertThat(result.lines().get(0)).startsWith("20 schedules, ");
        assertThat(result.fromEnd(0)).isEqualTo("No violation.");
    }

    @Test
    void thePrintedCommandReplaysAViolation() {
        Result found = faults("simulate --plant lease-from-arrival --threads 3");
        Result replayed = faults(found.fromEnd(0).replace("Replay: orca faults ", ""));

        assertThat(found.exitCode()).isOne();
        assertThat(found.fromEnd(1)).contains("violates lease-holder-is-current");
        assertThat(replayed.exitCode()).isOne();
        assertThat(replayed.fromEnd(1)).isEqualTo(found.fromEnd(1));
        assertThat(replayed.lines()).anyMatch(line -> line.contains("FAULT"));
    }

    @ParameterizedTest
    @CsvSource({
        "--plant typo, --plant must be one of none",
        "--schedules 0, --schedules must be at least 1",
        "--threads 0, --threads must be from 1"
    })
    void badUsageExitsWithTwo(String arguments, String message) {
        Result result = faults("simulate " + arguments);

        assertThat(result.exitCode()).isEqualTo(2);
        assertThat(result.lines().get(0)).startsWith(message);
    }

    private static Result faults(String arguments) {
        StringWriter output = new StringWriter();
        PrintWriter writer = new PrintWriter(output, true);
        int exitCode = new CommandLine(new FaultsCommand())
                .setOut(writer)
                .setErr(writer)
                .execute(arguments.split(" "));
        return new Result(exitCode, output.toString().lines().toList());
    }
}
