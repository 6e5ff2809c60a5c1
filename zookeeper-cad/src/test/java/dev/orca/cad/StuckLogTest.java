package dev.orca.cad;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** A follower whose log lags behind the proposals that it has taken. */
class StuckLogTest {
    private static final long LEASE = LeaseTimes.DEFAULT.lease().toNanos();
    private static final long START = 1_000_000_000;
    private static final long STUCK = START + LEASE / 4;

    private final ReadGate gate = new ReadGate(ReadRule.ACTIVE_SET, false, 1);
    private final Reporter reporter = new Reporter(gate, LeaseTimes.DEFAULT, true);

    private void grantAskedForAt(long stamp) {
        reporter.status(new Status(1, 1, 1, 0, 0, new Grant(stamp, LEASE), WriteRule.MEMORY, false, true));
    }

    private Report report(long kept, long now) {
        return reporter.report(new Progress(kept, 1, 1), false, now).orElseThrow();
    }

    @Test
    void reportsAgainWhenTheLogCatchesUp() {
        grantAskedForAt(START);
        reporter.appended(2);
        report(1, START);

        assertThat(report(2, START + 1).progress().received()).isEqualTo(2);
    }

    @Test
    void goesWithoutALeaseAndNeverRevivesTheOneItGaveUp() {
        grantAskedForAt(START);
        reporter.appended(2);
        assertThat(report(1, START).wantsLease()).isTrue();

        assertThat(report(1, STUCK).wantsLease()).isFalse();
        assertThat(gate.leased(STUCK)).isFalse();

        assertThat(report(2, STUCK + 1).wantsLease()).isTrue();
        grantAskedForAt(START);
        assertThat(gate.leased(STUCK + 2)).isFalse();
        grantAskedForAt(STUCK + 1);
        assertThat(gate.leased(STUCK + 2)).isTrue();
    }
}
