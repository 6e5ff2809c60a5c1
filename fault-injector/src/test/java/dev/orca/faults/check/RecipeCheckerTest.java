package dev.orca.faults.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.faults.history.Event;
import dev.orca.faults.history.Keys;
import dev.orca.faults.history.Operation.Kind;
import dev.orca.faults.history.Operation.Outcome;
import dev.orca.faults.history.Story;
import org.junit.jupiter.api.Test;

class RecipeCheckerTest extends CheckerTest {
    private static final String LOCK = Keys.RECIPE + "mutex";
    private static final String QUEUE = Keys.RECIPE + "queue";

    private final Story story = new Story("linearizable");

    RecipeCheckerTest() {
        super(Check.RECIPES);
    }

    @Test
    void aLockIsStuckUntilSomeoneGetsItAfterHealing() {
        for (int token = 1; token <= 5; token++) {
            story.op(Kind.LOCK, LOCK).value(token);
            story.op(Kind.GUARDED_WRITE, LOCK).value(token).zxid(token);
        }
        story.event(Event.Type.HEALED, 0, "");
        story.op(Kind.LOCK, LOCK).ends(Outcome.FAILED);
        story.op(Kind.LOCK, Keys.RECIPE + "latch");
        rejects(story, LOCK + " is stuck");
        assertThat(Check.RECIPES.owed(story.history())).hasSize(1);

        story.op(Kind.LOCK, LOCK).value(6);
        assertThat(verdict(story)).isEqualTo(Verdict.PASS);
    }

    @Test
    void rejectsTwoHolders() {
        story.op(Kind.LOCK, LOCK).value(1).by(1);
        story.op(Kind.LOCK, LOCK).value(2).by(2);
        story.op(Kind.GUARDED_WRITE, LOCK).value(1).zxid(1).by(1);
        story.op(Kind.GUARDED_WRITE, LOCK).value(2).zxid(2).by(2);
        rejects(story, "held the lock at once");
    }

    @Test
    void aQueueIsStuckUntilANewItemGetsThrough() {
        story.op(Kind.OFFER, QUEUE).value(1);
        story.event(Event.Type.HEALED, 0, "");
        story.op(Kind.OFFER, QUEUE).value(2);
        story.op(Kind.TAKE, QUEUE).value(1);
        rejects(story, QUEUE + " is stuck");
        story.op(Kind.TAKE, QUEUE).value(2);
        allows(story);
    }

    @Test
    void anItemIsTakenTwiceOnlyIfItsOfferWasRepeatedOrTheModeMayLoseTheTake() {
        rejects(takenTwice(new Story("linearizable"), Outcome.OK, Event.Type.POWER_CUT), "taken twice");
        rejects(takenTwice(new Story("cad"), Outcome.OK, Event.Type.STEP), "taken twice");
        allows(takenTwice(new Story("cad"), Outcome.OK, Event.Type.POWER_CUT));
        allows(takenTwice(new Story("linearizable"), Outcome.UNKNOWN, Event.Type.STEP));
    }

    @Test
    void anItemVanishesOnlyWithATakeThatWasCutOff() {
        story.op(Kind.OFFER, QUEUE).value(1);
        story.op(Kind.OFFER, QUEUE).value(2);
        story.op(Kind.OFFER, QUEUE).value(3);
        story.op(Kind.TAKE, QUEUE).value(2);
        rejects(story, "1 items left the queue untaken");
        story.op(Kind.TAKE, QUEUE).ends(Outcome.UNKNOWN);
        allows(story);
        story.op(Kind.TAKE, QUEUE).value(9);
        rejects(story, "nobody offered");
    }

    private static Story takenTwice(Story story, Outcome offer, Event.Type between) {
        story.op(Kind.OFFER, QUEUE).value(1).ends(offer);
        story.op(Kind.TAKE, QUEUE).value(1);
        story.event(between, 1, "");
        story.op(Kind.TAKE, QUEUE).value(1).by(2);
        return story;
    }
}
