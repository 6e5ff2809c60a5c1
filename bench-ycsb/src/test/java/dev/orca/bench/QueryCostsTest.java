package dev.orca.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.ensemble.Ensemble;
import org.junit.jupiter.api.Test;

/** Queries and scans on Orca, far too few to say how fast anything is. */
class QueryCostsTest {
    @Test
    void reportsEveryFigureAndLeavesNoProcess() {
        Bench bench = Bench.run("query --jobs 5000 --children 20000 --runs 1 --duration 100ms --warm-up 0"
                + " --jvm-option=-XX:TieredStopAtLevel=1");

        assertThat(bench.exitCode()).as(bench.err()).isZero();
        assertThat(bench.out())
                .contains("Finding 5 of 5,000 jobs")
                .containsPattern("getData over the index +\\d")
                .containsPattern("the index's cost, % +-?\\d")
                .containsPattern("the larger over the smaller +\\d")
                .containsPattern("after, a walk on the leader, ms +\\d");
        assertThat(ProcessHandle.current().descendants().filter(ProcessHandle::isAlive))
                .isEmpty();
    }

    @Test
    void scansAreQueries() throws Exception {
        try (Ensemble ensemble = Ensemble.builder().voters(1).start()) {
            ScanChecks.assertOn(ensemble.connectString());
            assertThat(ensemble.server(1).metric("zk_orca_queries")).isGreaterThan(5);
        }
    }
}
