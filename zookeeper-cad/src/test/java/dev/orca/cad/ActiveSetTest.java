package dev.orca.cad;

import static dev.orca.cad.Stage.MS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.DoubleRange;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.Size;

class ActiveSetTest {
    private static final long NOW = 1_000 * MS;
    private static final long LEASE = 200 * MS;
    private static final long FOREVER = Long.MAX_VALUE;

    private final ActiveSet set = new ActiveSet(LeaseTimes.DEFAULT);

    /** The delays are those of a report and of its grant, in turn. */
    @Property(seed = "3", tries = 300)
    void aLeaseIsOverBeforeItsHolderIsRemoved(
            @ForAll @DoubleRange(min = 0.81, max = 1.25) double followerRate,
            @ForAll @Size(8) List<@LongRange(max = 300) Long> delaysMs,
            @ForAll @Size(4) List<@LongRange(min = 1, max = 300) Long> neededMs) {
        ActiveSet leader = new ActiveSet(LeaseTimes.DEFAULT);
        ReadGate gate = new ReadGate(ReadRule.ACTIVE_SET, false, 0);
        Reporter reporter = new Reporter(gate, LeaseTimes.DEFAULT, true);
        long now = NOW;
        for (int i = 0; i < delaysMs.size(); i += 2) {
            Report report = report((long) (now * followerRate), now, 0);
            now += delaysMs.get(i) * MS;
            Grant grant = leader.report(2, report, 0, neededMs.get(i / 2) * MS, FOREVER, now);
            now += delaysMs.get(i + 1) * MS;
            reporter.status(new Status(now, 0, 0, 0, 0, grant, WriteRule.MEMORY, false, false));
            leader.expire(now);

            assertThat(leader.contains(2) || !gate.leased((long) (now * followerRate)))
                    .isTrue();
        }
    }

    @Example
    void aJoinerCountsAtOnceAndGetsItsLeaseOnceItHasAllThatWasRevealed() {
        assertThat(set.report(2, report(7, NOW, 4), 5, LEASE, FOREVER, NOW)).isEqualTo(Grant.NONE);
        assertThat(set.receivedByAll()).isEqualTo(4);

        assertThat(set.report(2, report(8, NOW, 5), 5, LEASE, FOREVER, NOW)).isEqualTo(new Grant(8, LEASE));
    }

    @Example
    void noGrantOutlastsTheLeadersLease() {
        assertThat(set.report(2, report(7, NOW, 5), 5, LEASE, NOW + 30 * MS, NOW))
                .isEqualTo(new Grant(7, 30 * MS));
        assertThat(set.report(2, report(8, NOW, 5), 5, LEASE, NOW, NOW)).isEqualTo(Grant.NONE);
    }

    @Example
    void aMemberThatAnswersButLagsIsRemoved() {
        set.report(2, report(7, NOW, 5), 5, LEASE, FOREVER, NOW);
        assertThat(set.report(2, report(8, NOW, 5), 5, LEASE, FOREVER, NOW + 249 * MS))
                .isEqualTo(Grant.NONE);

        assertRemovedAt(NOW + 250 * MS);
    }

    @Example
    void theWaitIsInProportionToTheGrant() {
        assertThat(set.report(2, report(7, NOW, 5), 5, 100 * MS, FOREVER, NOW)).isEqualTo(new Grant(7, 100 * MS));

        assertRemovedAt(NOW + 125 * MS);
    }

    @Example
    void aShortGrantDoesNotShortenTheWaitForALongOne() {
        set.report(2, report(7, NOW, 5), 5, LEASE, FOREVER, NOW);
        set.report(2, report(8, NOW, 5), 5, 100 * MS, FOREVER, NOW + 10 * MS);

        assertRemovedAt(NOW + 250 * MS);
    }

    @Example
    void aClockThatSlippedJustBeforeAGrantDelaysNoRemoval() {
        long slip = 60_000 * MS;
        set.report(2, report(7, NOW + slip, 5), 5, LEASE, FOREVER, NOW + slip);
        set.postpone(slip);
        set.expire(NOW + slip);

        assertRemovedAt(NOW + slip + 250 * MS);
    }

    private void assertRemovedAt(long time) {
        set.expire(time - 1);
        assertThat(set.contains(2)).isTrue();
        set.expire(time);
        assertThat(set.contains(2)).isFalse();
    }

    private static Report report(long stamp, long echo, long received) {
        return new Report(stamp, echo, new Progress(received, 0, 0), 0, Question.NONE, true);
    }
}
