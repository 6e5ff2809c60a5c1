package dev.orca.cad;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.Example;

/** Follower 3 stalls for 150 ms at a time. */
class LaggardTest {
    private final Stage stage = Stage.settled(Mode.CAD);
    private long ms = 100;

    @Example
    void twoStallsAreForgiven() {
        stall(2);
        stage.until(ms + 1000);

        assertThat(stage.transcript()).doesNotContain("no lease");
    }

    @Example
    void stallsThatAreFarApartAreForgiven() {
        for (int i = 0; i < 5; i++) {
            stall(1);
            ms += 2100;
            stage.until(ms);
        }

        assertThat(stage.transcript()).doesNotContain("no lease");
    }

    @Example
    void itLosesItsLeaseForAsLongAsItKeepsStalling() {
        stall(30);
        assertThat(stage.transcript()).containsOnlyOnce("active set of").contains("active set of 2");

        stage.read(3, "/x");
        stage.until(ms + 10);
        assertThat(stage.transcript()).contains("3 answers: /x has zxid 31");

        stage.until(ms + 2200);
        assertThat(stage.transcript()).contains("active set of 3", "3 has a lease");
    }

    private void stall(int times) {
        for (int i = 0; i < times; i++) {
            stage.cutOff(3).write("/x").until(ms + 150).heal(3).until(ms + 250);
            ms += 250;
        }
    }
}
