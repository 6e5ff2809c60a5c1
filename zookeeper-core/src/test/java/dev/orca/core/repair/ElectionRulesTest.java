package dev.orca.core.repair;

import static dev.orca.core.repair.Fixtures.zxid;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ElectionRulesTest {
    private static final long LATER = Duration.ofSeconds(2).toNanos();
    private static final Situation WHOLE = new Situation(null, null, false, null);
    private static final Situation DAMAGED = new Situation("a hole", null, false, null);
    private static final Situation EMPTY =
            new Situation(null, null, false, new Voters(Set.of(1L, 3L), Set.of(), false, false));

    private final ElectionRules rules = new ElectionRules(true, true, false, 0);

    @Test
    void aRepairVoidsTheRoundOnceAndTheServerAbstainsToItsEnd() {
        rules.beginRound(DAMAGED, 0);
        assertThat(rules.reviewRound(DAMAGED, Consent.NONE, false, 1)).isFalse();

        assertThat(rules.reviewRound(WHOLE, Consent.NONE, false, 2)).isTrue();
        assertThat(rules.reviewRound(WHOLE, Consent.NONE, false, 3)).isFalse();
        assertThat(rules.abstains(false, false)).isTrue();
        assertThat(rules.endRound()).isFalse();
        assertThat(rules.abstains(false, false)).isFalse();
    }

    @Test
    void aLateVoteWithDataIsKeptFromTheRoundInWhichAnEmptyServerVotes() {
        rules.beginRound(EMPTY, 0);
        rules.endRound();
        rules.beginRound(EMPTY, LATER);
        assertThat(rules.abstains(false, true)).isFalse();

        assertThat(rules.noteVote(1, true, zxid(2, 5), 2)).isTrue();

        assertThat(rules.reviewRound(EMPTY, Consent.NONE, false, LATER)).isTrue();
        assertThat(rules.admitsVote(true, true)).isFalse();
    }

    @Test
    void aDiscardedServerWaitsForDataAndBacksNoEmptyCandidate() {
        rules.prepareRound(true, Consent.DISCARD);
        rules.beginRound(EMPTY, 0);

        assertThat(rules.reviewRound(EMPTY, Consent.DISCARD, false, LATER)).isFalse();
        assertThat(rules.waiting(EMPTY, LATER)).contains(WaitReasons.DISCARDED);
        assertThat(rules.mayBack(EMPTY, false, true, 0, 0)).isFalse();
        assertThat(rules.mayBack(EMPTY, false, true, zxid(2, 5), 2)).isTrue();
        assertThat(rules.mayBack(EMPTY, true, true, zxid(2, 5), 2)).isFalse();
    }

    @Test
    void aPlainConsentDiscardsDataOnlyAgainstALeaderWithAQuorum() {
        assertThat(Consent.ACCEPT_LOSS.discardsData(false)).isFalse();
        assertThat(Consent.ACCEPT_LOSS.discardsData(true)).isTrue();
        assertThat(Consent.DISCARD.discardsData(false)).isTrue();
        assertThat(Consent.NONE.discardsData(true)).isFalse();
    }
}
