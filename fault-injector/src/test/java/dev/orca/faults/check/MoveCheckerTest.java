package dev.orca.faults.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.faults.history.Event;
import dev.orca.faults.history.Keys;
import dev.orca.faults.history.Operation.Kind;
import dev.orca.faults.history.Operation.Outcome;
import dev.orca.faults.history.Story;
import org.junit.jupiter.api.Test;

class MoveCheckerTest extends CheckerTest {
    private final Story story = new Story("linearizable");

    MoveCheckerTest() {
        super(Check.MOVES);
    }

    @Test
    void aWriteInFlightLandsBeforeTheSessionResumesOrNever() {
        move(1, 1);
        move(2, 1);
        assertThat(verdict(story)).isEqualTo(Verdict.INCONCLUSIVE);
        move(3, 3);
        assertThat(verdict(story)).isEqualTo(Verdict.PASS);

        move(4, 3);
        story.op(Kind.FINAL_READ, Keys.MOVER).value(4).by(2);
        assertThat(rejects(story, "landed after").evidence()).hasSize(3);
    }

    @Test
    void anotherSessionIsNoBarrier() {
        story.op(Kind.WRITE, Keys.MOVER).value(1).ends(Outcome.UNKNOWN);
        story.op(Kind.READ, Keys.MOVER).value(0).by(2);
        story.op(Kind.READ, Keys.MOVER).value(1).by(2);
        allows(story);
    }

    @Test
    void rejectsSuccessForAWriteThatMustFail() {
        story.op(Kind.CAS, Keys.MOVER).ends(Outcome.REJECTED);
        story.cas(0, 1, 1);
        allows(story);
        story.op(Kind.CAS, Keys.MOVER);
        rejects(story, "reply to another request");
    }

    @Test
    void rejectsAWrongVersionForAWriteThatNamesNone() {
        story.op(Kind.WRITE, Keys.MOVER).ends(Outcome.REJECTED);
        rejects(story, "reply to another request");
    }

    @Test
    void rejectsAReplyOutOfTurn() {
        rejects(story.event(Event.Type.STRAY_REPLY, 1, "awaited xid 1"), "awaited xid 1");
    }

    private void move(int written, int read) {
        story.op(Kind.WRITE, Keys.MOVER).value(written).over(written).ends(Outcome.UNKNOWN);
        story.op(Kind.READ, Keys.MOVER).value(read).over(written + 1);
    }
}
