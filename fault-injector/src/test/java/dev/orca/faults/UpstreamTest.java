package dev.orca.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The injector finds on real processes what ZooKeeper is known not to promise. FaultsMojoTest shows its loss of data. */
class UpstreamTest {
    @TempDir
    Path folder;

    @Test
    void aDelayedFollowerReadsBackInTimeButLosesNothing() {
        Run run = Run.of(
                "run",
                "--servers=3",
                "--mode=zookeeper",
                "--check=monotonic",
                "--schedule=123+delay:follower:300+hold:1500",
                "--out=" + folder);

        assertThat(run.exitCode()).isEqualTo(1);
        assertThat(run.out()).as(run.toString()).contains("violation (monotonic)");
        assertThat(Run.of("check", folder, "--check", "linearizable").out()).contains("violation (linearizable)");
        assertThat(Run.of("check", folder, "--check", "durability,fifo,trees,availability")
                        .exitCode())
                .isZero();
    }
}
