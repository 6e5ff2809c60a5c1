package dev.orca.cad;

import static dev.orca.cad.Stage.MS;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PunctualityTest {
    private static final long LEASE = 400 * MS;
    private static final long LONGEST_HEARTBEAT = LEASE / 4;

    @Test
    void aReportThatLayUnreadDuringTheLeadersPauseIsNotLate() {
        Punctuality punctuality = new Punctuality(LEASE);
        for (long zxid = 1; zxid <= 5; zxid++) {
            long now = zxid * 500 * MS;
            punctuality.observe(zxid - 1, zxid, MS, now);
            punctuality.observe(zxid - 1, zxid, LONGEST_HEARTBEAT, now + 300 * MS);
        }

        assertThat(punctuality.deservesLease()).isTrue();
    }
}
