package dev.orca.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Fixed schedules under every check that the mode promises. The sample application's build runs one for cad. */
class OrcaTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            cad-async    | 123+isolate:leader+hold:2500 123+full-disk:follower 123+delay:12:300 12+power-cut:0
            linearizable | 123+pause:follower 123+one-way:leader+clock:follower:90 123+reconfig:leader 0+kill:0
            saucr        | 123+damage:follower:flip-log-byte 123 0+power-cut:0
            """)
    void keepsItsPromises(String mode, String schedule, @TempDir(cleanup = CleanupMode.ON_SUCCESS) Path folder) {
        Run run = Run.of("run", "--servers=3", "--mode=" + mode, "--schedule=" + schedule, "--out=" + folder);
        assertThat(run.exitCode()).as(run.toString()).isZero();
    }
}
