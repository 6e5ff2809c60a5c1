package dev.orca.bench;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** {@code orca bench storage} on a store far too small to say how fast anything is. */
class StorageCostsTest {
    @Test
    void reportsEveryFigureAndLeavesNoProcess() {
        Bench bench = Bench.run("storage --znodes 2000 --runs 1 --load-seconds 4");

        assertThat(bench.exitCode()).as(bench.err()).isZero();
        assertThat(bench.out())
                .containsPattern("checking the files, % +\\d")
                .containsPattern("bytes fetched +(\\d,)?\\d{3} ")
                .containsPattern("bytes of snapshot +\\d{3},\\d{3} ")
                .containsPattern("digests and side files, % of the CPU +\\d");
        assertThat(ProcessHandle.current().descendants().filter(ProcessHandle::isAlive))
                .isEmpty();
    }
}
