package dev.orca.cad;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** Follower 3 stalls just as a write arrives. */
class LaggardTest {
    private final Stage stage = Stage.settled(Mode.CAD);
    private long ms = 100;

    @Test
    void shortStallsAreForgiven() {
        stall(30, 45, 250);

        assertThat(stage.transcript()).doesNotContain("active set of");
    }

    @Test
    void longerStallsAreForgivenIfTheyAreRare() {
        stall(10, 70, 1_200);

        assertThat(stage.transcript()).doesNotContain("active set of");
    }

    @Test
    void theSameStallsAddUpIfTheyAreFrequent() {
        stall(20, 75, 100);

        assertThat(stage.transcript()).containsOnlyOnce("active set of").contains("active set of 2");
    }

    @Test
    void oneLongStallCostsTheLeaseUntilItHasStopped() {
        stall(1, 150, 250);
        assertThat(stage.transcript()).contains("active set of 2");

        stall(30, 150, 250);
        assertThat(stage.transcript()).containsOnlyOnce("active set of");

        stage.read(3, "/x").until(ms + 10);
        assertThat(stage.transcript()).contains("3 answers: /x has zxid 32");
    }

    @Test
    void evenAVeryLongStallCostsOnlyFiveLeases() {
        stall(1, 10_000, 11_060);

        assertThat(stage.transcript()).containsSubsequence("heal 3", "3 has a lease");
    }

    private void stall(int times, long stallMs, long periodMs) {
        for (int i = 0; i < times; i++) {
            stage.cutOff(3).write("/x").until(ms + stallMs).heal(3).until(ms + periodMs);
            ms += periodMs;
        }
    }
}
