package dev.orca.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The injector finds on real processes what ZooKeeper is known not to promise. */
class UpstreamTest {
    @TempDir
    Path folder;

    @Test
    void withoutForceSyncAPowerCutLosesAcknowledgedWrites() {
        Run run = run("zookeeper-nosync", "durability", "123 0");

        assertThat(run.exitCode()).as(run.toString()).isEqualTo(1);
        assertThat(run.out()).contains("violation (durability)");
        assertThat(folder.resolve("sequence-0001/server-3.log")).isNotEmptyFile();
        assertThat(Run.of("check", folder).out()).contains("violation (durability)");
    }

    @Test
    void aDelayedFollowerReadsBackInTimeButLosesNothing() {
        Run run = run("zookeeper", "monotonic", "123+delay:follower:300+hold:1500");

        assertThat(run.out()).as(run.toString()).contains("violation (monotonic)");
        assertThat(Run.of("check", folder, "--check", "linearizable").out()).contains("violation (linearizable)");
        assertThat(Run.of("check", folder, "--check", "durability,trees,availability")
                        .exitCode())
                .isZero();
    }

    private Run run(String mode, String check, String schedule) {
        return Run.of("run", "--servers", 3, "--mode", mode, "--check", check, "--schedule", schedule, "--out", folder);
    }
}
