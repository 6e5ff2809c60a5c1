package dev.orca.cad;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import org.junit.jupiter.api.Test;

class RosterTest {
    private static final Set<Long> VOTERS = Set.of(1L, 2L);
    private static final long EPOCH_1 = 1L << 32;
    private static final long EPOCH_2 = 2L << 32;

    private final Roster one = Roster.EMPTY.seen(1, Mode.SAUCR, EPOCH_1);

    @Test
    void writesGoToDiskUntilEveryVoterHasBeenSeenWithTheRule() {
        assertThat(one.writesInForce(WriteRule.SAUCR, VOTERS)).isEqualTo(WriteRule.DISK);
        assertThat(one.obstacle(WriteRule.SAUCR, VOTERS)).contains("server 2 has not been seen yet");

        Roster both = one.seen(2, Mode.LINEARIZABLE, EPOCH_1);
        assertThat(both.writesInForce(WriteRule.SAUCR, VOTERS)).isEqualTo(WriteRule.SAUCR);

        Roster rolledBack = both.seen(2, Mode.STOCK, EPOCH_1);
        assertThat(rolledBack.obstacle(WriteRule.SAUCR, VOTERS)).contains("server 2 was last seen in mode stock");
    }

    @Test
    void aLaterLeadersCopyBeatsALongerOneFromAnEarlierLeader() {
        Roster earlier = one.seen(2, Mode.SAUCR, EPOCH_1).withExpiryOwed(true, EPOCH_1);
        Roster later = one.seen(2, Mode.STOCK, EPOCH_2);

        assertThat(earlier.newer(later)).isEqualTo(later);
        assertThat(later.newer(earlier)).isEqualTo(later);
    }

    @Test
    void anExpiryThatWasOwedBeforeALaterEpochWasKnownStillWins() {
        Roster others = Roster.EMPTY.seen(1, Mode.STOCK, 3L << 32);

        Roster owing = Roster.EMPTY.owingExpiryAbove(0).owingExpiryAbove(others.version());

        assertThat(others.newer(owing).expiryOwed()).isTrue();
    }
}
