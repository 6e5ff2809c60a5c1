package dev.orca.cad;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.cad.Lineage.Fit;
import dev.orca.cad.Lineage.Opening;
import java.util.Set;
import org.junit.jupiter.api.Test;

class LineageTest {
    private static final Set<Long> VOTERS = Set.of(1L, 2L, 3L);
    private static final Lineage FOUNDED =
            Lineage.NONE.withId(new EnsembleId(77, 1, true)).opened(new Opening(1, 11, 0, false), VOTERS);
    private static final Lineage SURVIVOR = FOUNDED.withDurable(zxid(1, 200));

    private static long zxid(long epoch, long counter) {
        return epoch << 32 | counter;
    }

    private static Lineage then(Lineage before, long epoch, long token, long base) {
        return before.opened(new Opening(epoch, token, base, false), VOTERS);
    }

    @Test
    void aLeaderThatInheritedAllThatWasDurableIsFollowed() {
        assertThat(SURVIVOR.under(FOUNDED)).isEqualTo(Fit.CONTAINED);
        assertThat(SURVIVOR.under(then(FOUNDED, 2, 22, zxid(1, 200)))).isEqualTo(Fit.CONTAINED);
        assertThat(SURVIVOR.under(then(FOUNDED, 2, 22, zxid(1, 199)))).isEqualTo(Fit.LACKING);
    }

    @Test
    void theLackStillShowsManyEpochsLater() {
        Lineage leader = then(then(FOUNDED, 2, 22, zxid(1, 5)), 3, 33, zxid(2, 900));

        assertThat(SURVIVOR.under(leader)).isEqualTo(Fit.LACKING);
    }

    @Test
    void onlyTwoBoundIdsConflict() {
        EnsembleId other = new EnsembleId(88, 1, true);

        assertThat(SURVIVOR.under(FOUNDED.withId(other))).isEqualTo(Fit.FOREIGN);
        assertThat(SURVIVOR.under(FOUNDED.withId(other.withBound(false)))).isEqualTo(Fit.CONTAINED);
    }

    @Test
    void anEpochNumberThatIsUsedTwiceIsToldApart() {
        Lineage first = then(SURVIVOR, 2, 22, zxid(1, 200));
        Lineage again = then(FOUNDED, 2, 23, zxid(1, 200));

        assertThat(first.under(again)).isEqualTo(Fit.FORKED);
        assertThat(first.withDurable(zxid(2, 1)).under(again)).isEqualTo(Fit.LACKING);
        assertThat(first.withDurable(zxid(2, 1)).under(first.opened(Opening.anonymous(2), VOTERS)))
                .isEqualTo(Fit.LACKING);
    }

    @Test
    void aLeaderOfAnEarlierEpochLacksWhatCameLater() {
        Lineage ahead = then(SURVIVOR, 5, 55, zxid(1, 200)).withDurable(zxid(5, 1));

        assertThat(ahead.under(FOUNDED)).isEqualTo(Fit.LACKING);
        assertThat(ahead.isBeyond(FOUNDED)).isTrue();
        assertThat(ahead.isBeyond(then(FOUNDED, 5, 22, zxid(1, 5)))).isFalse();
        assertThat(ahead.within(FOUNDED)).isEqualTo(Fit.UNKNOWN);
    }

    @Test
    void epochsThatOthersLedProveNothing() {
        Lineage leader = then(FOUNDED.opened(Opening.anonymous(2), VOTERS), 3, 33, zxid(2, 4));

        assertThat(SURVIVOR.under(leader)).isEqualTo(Fit.UNKNOWN);
    }

    @Test
    void anAcceptedLossExcusesOnlyWhatItDropped() {
        Lineage accepted = FOUNDED.opened(new Opening(2, 22, zxid(1, 150), true), VOTERS);
        assertThat(SURVIVOR.under(accepted)).isEqualTo(Fit.GIVEN_UP);
        assertThat(SURVIVOR.joining(accepted).durable()).isZero();

        Lineage unrelated = then(FOUNDED, 2, 22, zxid(1, 150)).opened(new Opening(3, 33, zxid(2, 1), true), VOTERS);
        assertThat(SURVIVOR.under(unrelated)).isEqualTo(Fit.LACKING);
    }

    @Test
    void anEpochThatNoQuorumJoinedLeavesNoTrace() {
        Lineage failed = then(FOUNDED, 2, 22, zxid(1, 150));
        Lineage synced = FOUNDED.joining(failed);

        // Another leader has since made the rest of epoch 1 durable.
        assertThat(SURVIVOR.under(then(synced, 4, 44, zxid(3, 1)))).isEqualTo(Fit.UNKNOWN);
        assertThat(synced.joined(failed).joining(failed)).isEqualTo(failed);
    }

    @Test
    void anIdStopsBindingUnderALeaderThatHasNone() {
        Lineage leader = FOUNDED.withId(EnsembleId.NONE).opened(Opening.anonymous(2), VOTERS);

        assertThat(SURVIVOR.joining(leader).id()).isEqualTo(new EnsembleId(77, 1, false));
    }

    @Test
    void theOldestOpeningsAreForgotten() {
        Lineage lineage = FOUNDED;
        for (int epoch = 2; epoch <= Lineage.MAX_OPENINGS + 1; epoch++) {
            lineage = then(lineage, epoch, epoch, zxid(epoch - 1, 1));
        }

        assertThat(lineage.openings()).hasSize(Lineage.MAX_OPENINGS).noneMatch(opening -> opening.epoch() == 1);
    }
}
