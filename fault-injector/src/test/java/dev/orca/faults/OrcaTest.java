package dev.orca.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.faults.check.Check;
import dev.orca.faults.history.Story;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Fixed schedules under every check that the mode promises but {@code queries}, which is left to {@link CampaignTest} to
 * save time. The sample application's build runs one for cad.
 */
class OrcaTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            cad-async    | 123+isolate:leader+hold:2500 123+full-disk:follower 123+delay:12:300 12+power-cut:0
            linearizable | 123+pause:follower 123+one-way:leader+clock:follower:90 123+reconfig:leader 0+kill:0
            saucr        | 123+damage:follower:flip-log-byte 123 0+power-cut:0
            """)
    void keepsItsPromises(String mode, String schedule, @TempDir(cleanup = CleanupMode.ON_SUCCESS) Path folder) {
        Set<Check> checks = Check.promisedBy(new Story(mode).history().header());
        checks.remove(Check.QUERIES);
        Run run = Run.of(
                "run",
                "--servers=3",
                "--mode=" + mode,
                "--check=" + Names.join(checks, ","),
                "--schedule=" + schedule,
                "--out=" + folder);
        assertThat(run.exitCode()).as(run.toString()).isZero();
    }
}
