package dev.orca.faults.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.faults.history.Operation.Kind;
import dev.orca.faults.history.Operation.Outcome;
import dev.orca.faults.history.Story;
import org.junit.jupiter.api.Test;

class LockCheckerTest extends CheckerTest {
    private final Story story = new Story("cad");

    LockCheckerTest() {
        super(Check.LOCKS);
    }

    @Test
    void passesOnlyOnceTheLockHasChangedHands() {
        for (int session = 1; session <= 3; session++) {
            grant(session, session);
            assertThat(verdict(story)).isEqualTo(Verdict.INCONCLUSIVE);
            guardedWrite(session, session, session);
        }
        assertThat(verdict(story)).isEqualTo(Verdict.PASS);
    }

    @Test
    void rejectsTwoHoldersWhoseSessionsBothLive() {
        grant(1, 7);
        grant(2, 8);
        guardedWrite(1, 7, 20);
        guardedWrite(2, 8, 21);
        assertThat(rejects(story, "at once").evidence()).hasSize(4);
    }

    @Test
    void aHolderWhoseSessionExpiredMayGoOnBelieving() {
        grant(1, 7);
        guardedWrite(1, 7, 20);
        grant(2, 8);
        guardedWrite(2, 8, 21);
        guardedWrite(1, 7, 0).ends(Outcome.UNKNOWN);
        allows(story);
    }

    @Test
    void rejectsATokenThatIsGivenTwice() {
        grant(1, 7);
        guardedWrite(1, 7, 20);
        grant(2, 7);
        guardedWrite(2, 7, 21);
        rejects(story, "did not grow");
    }

    @Test
    void rejectsASlowWriteThatLandsAfterTheSuccessors() {
        grant(1, 7);
        guardedWrite(1, 7, 22).during(20, 99);
        grant(2, 8);
        guardedWrite(2, 8, 21);
        rejects(story, "after its successor");
    }

    private void grant(int session, long token) {
        story.op(Kind.LOCK, "lock").by(session).value(token);
    }

    private Story.Draft guardedWrite(int session, long token, long zxid) {
        return story.op(Kind.GUARDED_WRITE, "lock").by(session).value(token).zxid(zxid);
    }
}
