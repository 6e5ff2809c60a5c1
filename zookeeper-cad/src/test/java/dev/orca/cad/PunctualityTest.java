package dev.orca.cad;

import static dev.orca.cad.Stage.MS;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PunctualityTest {
    @Test
    void aReportThatLayUnreadDuringTheLeadersPauseIsNotLate() {
        Punctuality punctuality = new Punctuality(LeaseTimes.DEFAULT);
        for (long zxid = 1; zxid <= 5; zxid++) {
            long now = zxid * 500 * MS;
            punctuality.observe(zxid - 1, zxid, now);
            punctuality.observe(zxid - 1, zxid, now + 300 * MS);

            assertThat(punctuality.deservesLease()).isTrue();
        }
    }
}
