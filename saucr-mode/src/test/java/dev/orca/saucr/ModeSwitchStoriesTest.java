package dev.orca.saucr;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** Heartbeats are 50 ms apart at most. Each story starts in fast mode, with every marker set. */
class ModeSwitchStoriesTest {
    @Test
    void fiveServersStayFastWithFourAndGoSlowWithThree() {
        Ensemble ensemble = Ensemble.fast(5).silence(5).until(400).write();
        ensemble.silence(4).write().until(500).write().until(520);

        assertThat(ensemble.transcript()).isEqualTo("""
                300 ms  > 5 falls silent
                351 ms  markers on [1, 2, 3, 4]
                400 ms  > write 2
                400 ms  2 is acknowledged from memory
                400 ms  > 4 falls silent
                400 ms  > write 3
                451 ms  slow mode
                452 ms  3 is acknowledged from disk
                453 ms  markers on [4]
                478 ms  markers on []
                500 ms  > write 4
                501 ms  4 is acknowledged from disk
                """);
    }

    @Test
    void aBrokenSocketMeansSlowAtOnceAndFastTakesThreePromptRounds() {
        Ensemble ensemble = Ensemble.fast(3).disconnect(3).write().until(400);
        ensemble.reconnect(3).until(600).write();

        assertThat(ensemble.transcript()).isEqualTo("""
                300 ms  > the socket to 3 breaks
                300 ms  slow mode
                300 ms  > write 2
                301 ms  2 is acknowledged from disk
                301 ms  markers on []
                400 ms  > 3 reconnects
                550 ms  fast mode
                551 ms  markers on [1, 2, 3]
                600 ms  > write 3
                600 ms  3 is acknowledged from memory
                """);
    }

    @Test
    void followersFlushWhenTheyMissTheLeader() {
        Ensemble ensemble = Ensemble.fast(3).write().silence(1).until(500);

        assertThat(ensemble.transcript()).isEqualTo("""
                300 ms  > write 2
                300 ms  2 is acknowledged from memory
                300 ms  > 1 falls silent
                378 ms  markers on [1]
                396 ms  slow mode
                398 ms  markers on []
                """);
    }

    @Test
    void anIdleSecondClearsTheMarkersAndTheNextWriteWaitsForADisk() {
        Ensemble ensemble = Ensemble.fast(3).write().until(1400).write().until(1410);
        ensemble.write();

        assertThat(ensemble.transcript()).isEqualTo("""
                300 ms  > write 2
                300 ms  2 is acknowledged from memory
                1302 ms  markers on []
                1400 ms  > write 3
                1401 ms  3 is acknowledged from disk
                1401 ms  markers on [1, 2, 3]
                1410 ms  > write 4
                1410 ms  4 is acknowledged from memory
                """);
    }
}
