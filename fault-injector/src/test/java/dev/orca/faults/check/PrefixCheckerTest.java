package dev.orca.faults.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.faults.history.Event;
import dev.orca.faults.history.Keys;
import dev.orca.faults.history.Operation.Kind;
import dev.orca.faults.history.Operation.Outcome;
import dev.orca.faults.history.Story;
import org.junit.jupiter.api.Test;

class PrefixCheckerTest extends CheckerTest {
    private static final int TIMEOUT_MILLIS = 30_000;

    private final Story story = new Story("cad");

    PrefixCheckerTest() {
        super(Check.SESSION_PREFIX);
    }

    @Test
    void aSessionMayLoseItsLastWritesAndThenExpire() {
        add(1, 2, 3, 4, 5);
        story.event(Event.Type.HEALED, 0, "");
        story.op(Kind.EXPIRY, "").value(TIMEOUT_MILLIS);
        story.add(6, 6).key(Keys.LEDGER).by(2);
        assertThat(verdict(story)).isEqualTo(Verdict.INCONCLUSIVE);
        end(1, 2, 6);
        assertThat(verdict(story)).isEqualTo(Verdict.PASS);
    }

    @Test
    void rejectsAHoleAlsoBeforeAWriteThatGotNoAnswer() {
        add(1, 2);
        story.add(3, 3).key(Keys.LEDGER).over(2).ends(Outcome.UNKNOWN);
        end(1, 3);
        rejects(story, "an earlier one is lost");
    }

    @Test
    void aWriteThatGotNoAnswerLeavesNoHole() {
        story.add(1, 1).key(Keys.LEDGER).ends(Outcome.UNKNOWN);
        add(2);
        end(2);
        allows(story);
    }

    @Test
    void rejectsTheExpiryOfASessionThatLostNothing() {
        add(1);
        story.add(2, 2).key(Keys.LEDGER).ends(Outcome.UNKNOWN);
        story.op(Kind.EXPIRY, "").value(TIMEOUT_MILLIS);
        end(1);
        rejects(story, "lost nothing");
    }

    @Test
    void aSessionThatWasOutOfTouchMayExpire() {
        add(1);
        story.later(TIMEOUT_MILLIS * 1000L).op(Kind.EXPIRY, "").value(TIMEOUT_MILLIS);
        end(1);
        allows(story);
    }

    @Test
    void aSessionMustComeBackAfterHealing() {
        add(1);
        story.event(Event.Type.HEALED, 0, "");
        end(1);
        rejects(story, "neither resumed nor expired");
    }

    private void add(long... elements) {
        for (long element : elements) {
            story.add(element, element).key(Keys.LEDGER);
        }
    }

    private void end(long... elements) {
        story.op(Kind.FINAL_LIST, Keys.LEDGER).elements(elements).by(9);
    }
}
