package dev.orca.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** A short campaign under every check that {@code linearizable} promises. */
class CampaignTest {
    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path folder;

    @Test
    void linearizableKeepsItsPromises() {
        passes(
                "--schedule=123+delay:follower:100 23+kill+slow-disk:all:300 123+suspend:follower+hold:1000 0+kill",
                "--schedule=123+slow-reader:follower 123+hung-reader:leader 123+suspend:leader+hold:2500",
                "--schedule=123+frozen-disk:follower 123+frozen-disk:leader+hold:2500 12+power-cut 2+power-cut");
    }

    @Test
    void soDoesAMixWithZooKeeper() {
        passes("--observers=1", "--upstream=1,4", "--schedule=123+delay:follower:100 123+isolate:2");
    }

    private void passes(String... options) {
        Stream<String> common = Stream.of("run", "--mode=linearizable", "--servers=3", "--out=" + folder);
        Run run = Run.of(Stream.concat(common, Stream.of(options)).toArray());
        assertThat(run.exitCode()).as(run.toString()).isZero();
    }
}
