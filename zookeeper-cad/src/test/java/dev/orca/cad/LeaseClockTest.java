package dev.orca.cad;

import static dev.orca.cad.Stage.MS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import org.junit.jupiter.api.Test;

class LeaseClockTest {
    private static final long WALL = 1_800_000_000_000L;

    @Test
    void runsOnThroughASuspendAndIgnoresAWallClockThatIsSetBack() {
        LeaseClock clock = new LeaseClock(MS, WALL);

        assertThat(clock.now(11 * MS, WALL + 11)).isEqualTo(11 * MS);
        assertThat(clock.now(11 * MS, WALL + 5_010)).isEqualTo(5_011 * MS);
        assertThat(clock.now(21 * MS, WALL - 60_000)).isEqualTo(5_021 * MS);
        assertThat(clock.now(21 * MS, WALL - 59_000)).isEqualTo(6_021 * MS);
    }

    @Test
    void manyShortSuspendsAddUp() {
        LeaseClock clock = new LeaseClock(MS, WALL);
        for (int step = 1; step <= 999; step++) {
            clock.now(MS, WALL + step);
        }

        assertThat(clock.slip()).isEqualTo(999 * MS);
    }

    @Test
    void aWallClockThatIsSetForwardEndsTheLeadersLeaseButNoWaitForAMember() {
        long now = 1_000 * MS;
        Coordinator leader = new Coordinator(
                1, Mode.LINEARIZABLE, LeaseTimes.DEFAULT, Quorum.majority(Set.of(1L, 2L, 3L)), Stage.NEVER_FAST, 1, 0);
        leader.joined(2, 1);
        long stamp = leader.statusFor(2, false, now).orElseThrow().stamp();
        leader.report(2, new Report(1, stamp, Progress.onDisk(1), 0, Question.NONE, true), now);
        leader.advance(now);

        long slip = 60_000 * MS;
        leader.clockSlipped(slip);
        leader.advance(now + slip);
        assertThat(leader.leaseEnd()).isBetween(now, now + slip);
        assertThat(leader.activeSetSize()).isEqualTo(2);

        leader.advance(now + slip + LeaseTimes.DEFAULT.removal().toNanos());
        assertThat(leader.activeSetSize()).isOne();
    }
}
