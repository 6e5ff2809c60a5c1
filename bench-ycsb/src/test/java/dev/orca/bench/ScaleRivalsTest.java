package dev.orca.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** {@code orca bench scale} on the other systems, and on a leader that has been given a quadratic loop. */
@EnabledOnOs(OS.LINUX)
class ScaleRivalsTest {
    @TempDir
    Path folder;

    @Test
    void zooKeepersThreadsAreSeen() throws IOException {
        assertThat(ScaleTest.runAllCases("zookeeper", folder).get(0).threads()).isGreaterThan(4 * 60);
    }

    @Test
    void relayedObserversCostTheLeaderNoThread() throws IOException {
        assertThat(ScaleTest.runAllCases("orca-relayed", folder).get(0).threads())
                .isBetween(10, 100);
    }

    @Test
    void aPlantedQuadraticLoopIsFlagged() throws IOException {
        Path agent = PlantedLoop.writeAgent(folder.resolve("planted.jar"));

        Bench bench = Bench.run(
                "scale --learners 2,50,200 --systems orca --cases idle --sessions-each 1 --duration 4s --warm-up 0",
                "--jvm-option=-javaagent:" + agent);

        assertThat(bench.out())
                .as(bench.err())
                .contains("FASTER THAN LINEAR: orca, idle: CPU", "FASTER THAN LINEAR: orca, idle: longest step");
    }
}
