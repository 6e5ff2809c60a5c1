package dev.orca.cad;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class LostRangesTest {
    private static long zxid(long epoch, long counter) {
        return epoch << 32 | counter;
    }

    @Test
    void discardsWhatFollowsTheLastKeptTransactionAndEveryEpochThatLeftNothing() {
        LostRanges lost = LostRanges.NONE.opening(zxid(4, 0), zxid(1, 7));

        assertThat(lost.discards(zxid(1, 7))).isFalse();
        assertThat(lost.discards(zxid(1, 8))).isTrue();
        assertThat(lost.discards(zxid(3, 1))).isTrue();
        assertThat(lost.discards(zxid(3, 0))).isFalse();
        assertThat(lost.discards(zxid(4, 1))).isFalse();
    }

    @Test
    void forgetsTheOldestRangePastItsLimit() {
        LostRanges lost = LostRanges.NONE;
        for (long epoch = 2; epoch <= LostRanges.LIMIT + 2; epoch++) {
            lost = lost.opening(zxid(epoch, 0), zxid(epoch - 1, 1));
        }

        assertThat(lost.ranges()).hasSize(LostRanges.LIMIT);
        assertThat(lost.discards(zxid(1, 2))).isFalse();
        assertThat(lost.discards(zxid(2, 2))).isTrue();
    }
}
