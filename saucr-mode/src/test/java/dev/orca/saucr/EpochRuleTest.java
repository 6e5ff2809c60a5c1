package dev.orca.saucr;

import static dev.orca.saucr.Standing.INTACT;
import static dev.orca.saucr.Standing.RECOVERING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.cad.Quorum;
import dev.orca.saucr.EpochRule.Answer;
import dev.orca.saucr.EpochRule.Position;
import dev.orca.saucr.EpochRule.Verdict;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

class EpochRuleTest {
    private static final Quorum FIVE = Quorum.majority(Set.of(1L, 2L, 3L, 4L, 5L));
    private static final Position HERE = new Position(3, 10);

    private final EpochRule rule = new EpochRule(1, answer(INTACT), FIVE, Sizes.of(5));

    @Test
    void aMajorityWithTooFewIntactServersWaitsAndSaysForWhom() {
        rule.answer(2, answer(RECOVERING));
        assertThat(rule.verdict()).isEqualTo(new Verdict.TooFew());

        rule.answer(3, answer(RECOVERING));
        assertThat(rule.verdict())
                .isEqualTo(new Verdict.TooFewIntact(new TreeSet<>(Set.of(2L, 3L)), new TreeSet<>(Set.of(4L, 5L)), 1));

        rule.answer(4, answer(INTACT));
        assertThat(rule.verdict()).isEqualTo(new Verdict.Establish(false));
    }

    @Test
    void anObserverIsNoWitness() {
        rule.answer(2, answer(RECOVERING));
        rule.answer(3, answer(RECOVERING));
        rule.answer(9, answer(INTACT));

        assertThat(rule.verdict()).isInstanceOf(Verdict.TooFewIntact.class);
    }

    @Test
    void aLaterEpochOutranksALongerLogEvenOnARecoveringServer() {
        rule.answer(2, new Answer(new Position(4, 9), RECOVERING, false));

        assertThat(rule.verdict()).isEqualTo(new Verdict.Outranked(2));
    }

    @Test
    void consentCountsAsALossOnlyWhileIntactServersAreLacking() {
        rule.answer(2, new Answer(HERE, RECOVERING, true));
        assertThat(rule.verdict()).isEqualTo(new Verdict.TooFew());

        rule.answer(3, answer(RECOVERING));
        assertThat(rule.verdict()).isEqualTo(new Verdict.Establish(true));

        rule.answer(4, answer(INTACT));
        assertThat(rule.verdict()).isEqualTo(new Verdict.Establish(false));
    }

    /**
     * Server 1 has logged a reconfig from three voters to five, and never heard that it was committed. Servers 2 to 5
     * then committed a write from memory, and 2 and 3 lost it in a power cut.
     */
    @Test
    void aReconfigInTheLogNeedsIntactServersAmongTheNewVotersToo() {
        Quorum both = Quorum.majority(Set.of(1L, 2L, 3L)).and(FIVE);
        EpochRule joint = new EpochRule(1, answer(INTACT), both, Sizes.of(3));
        joint.answer(2, answer(RECOVERING));
        joint.answer(3, answer(RECOVERING));
        assertThat(joint.verdict()).isInstanceOf(Verdict.TooFewIntact.class);

        joint.answer(4, new Answer(new Position(3, 11), INTACT, false));
        assertThat(joint.verdict()).isEqualTo(new Verdict.Outranked(4));
    }

    private static Answer answer(Standing standing) {
        return new Answer(HERE, standing, false);
    }
}
