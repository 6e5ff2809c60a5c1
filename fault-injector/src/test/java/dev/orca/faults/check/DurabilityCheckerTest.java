package dev.orca.faults.check;

import static dev.orca.faults.history.Story.zxid;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.faults.history.Event;
import dev.orca.faults.history.Operation;
import dev.orca.faults.history.Operation.Kind;
import dev.orca.faults.history.Operation.Outcome;
import dev.orca.faults.history.Story;
import org.junit.jupiter.api.Test;

class DurabilityCheckerTest extends CheckerTest {
    private final Story story = new Story("stock");

    DurabilityCheckerTest() {
        super(Check.DURABILITY);
    }

    @Test
    void passesOnlyWithEnoughWritesThatWereReadBack() {
        for (int element = 1; element <= 5; element++) {
            story.add(element, element);
        }
        assertThat(verdict(story)).isEqualTo(Verdict.INCONCLUSIVE);
        story.list(5, 1, 2, 3, 4, 5).as(Kind.FINAL_LIST);
        assertThat(verdict(story)).isEqualTo(Verdict.PASS);

        Story idle = new Story("stock");
        idle.list(1).as(Kind.FINAL_LIST);
        assertThat(verdict(idle)).isEqualTo(Verdict.INCONCLUSIVE);
    }

    @Test
    void rejectsAnAcknowledgedElementThatOneServerLacks() {
        story.add(1, 1);
        story.list(1, 1).as(Kind.FINAL_LIST).on(1);
        story.list(0).as(Kind.FINAL_LIST).on(2);
        assertThat(rejects(story, "element 1 was acknowledged").evidence())
                .extracting(Operation::kind)
                .containsExactly(Kind.ADD, Kind.FINAL_LIST);
    }

    @Test
    void anUnknownOutcomeMayGoEitherWayUntilItIsRead() {
        story.add(1, 0).ends(Outcome.UNKNOWN);
        story.add(2, 0).ends(Outcome.UNKNOWN);
        story.list(2, 2).as(Kind.FINAL_LIST);
        allows(story);
        story.list(1, 1).during(16, 17);
        rejects(story, "element 1 was read");
    }

    @Test
    void rejectsAnElementWhoseAdditionSurelyFailed() {
        story.add(1, 0).ends(Outcome.FAILED);
        story.list(1, 1).as(Kind.FINAL_LIST);
        rejects(story, "nobody added it");
    }

    @Test
    void cadMayLoseAPlainWriteUntilSomeoneReadsIt() {
        Story cad = new Story("cad");
        cad.add(1, 1);
        cad.list(0).as(Kind.FINAL_LIST);
        allows(cad);
        assertThat(Check.DURABILITY.judge(cad.history()).note()).contains("1 that nobody had read were lost");
        cad.list(1, 1).during(16, 17).by(2);
        rejects(cad, "element 1 was read");
    }

    @Test
    void aSyncProtectsEarlierWritesOfItsOwnConnectionOnly() {
        Story cad = new Story("cad-async");
        cad.op(Kind.SYNC, "");
        cad.add(1, 1);
        cad.op(Kind.SYNC, "").over(2);
        cad.op(Kind.SYNC, "").ends(Outcome.UNKNOWN);
        cad.list(0).as(Kind.FINAL_LIST);
        allows(cad);
        cad.op(Kind.SYNC, "");
        rejects(cad, "element 1 was acknowledged");
    }

    @Test
    void cadMayLoseAPlainWriteButNotACompareAndSet() {
        Story plain = new Story("cad");
        plain.write(1, 1, zxid(1, 1));
        plain.read(0, 0, 1).as(Kind.FINAL_READ);
        allows(plain);

        Story versioned = new Story("cad");
        versioned.cas(0, 1, zxid(1, 1));
        versioned.read(0, 0, 1).as(Kind.FINAL_READ);
        rejects(versioned, "ends without");
    }

    @Test
    void rejectsALostWriteThatALaterOneHides() {
        story.write(1, 1, zxid(1, 1));
        story.write(2, 1, zxid(2, 1));
        story.read(2, 1, zxid(2, 1)).as(Kind.FINAL_READ);
        rejects(story, "version 1 was lost");
    }

    @Test
    void rejectsARegisterThatEndsOld() {
        story.write(1, 1, 5);
        story.write(2, 2, 6);
        story.read(1, 1, 5).as(Kind.FINAL_READ);
        rejects(story, "ends without its last promised write");
    }

    @Test
    void rejectsWrongData() {
        story.write(1, 1, 5);
        story.read(7, 1, 5);
        rejects(story, "two different values");

        Story invented = new Story("stock");
        invented.read(7, 1, 5);
        rejects(invented, "nobody wrote");
    }

    @Test
    void aLossThatAnOperatorAcceptedIsUnavailabilityButASilentOneIsNot() {
        Story announced = new Story("saucr");
        announced.add(1, 1);
        announced.event(Event.Type.LOSS_ACCEPTED, 0, "waiting");
        announced.list(0).as(Kind.FINAL_LIST);
        assertThat(verdict(announced)).isEqualTo(Verdict.WAITED);

        Story silent = new Story("saucr");
        silent.write(1, 1, zxid(1, 1));
        silent.write(2, 1, zxid(2, 1));
        silent.event(Event.Type.LOSS_ACCEPTED, 0, "waiting");
        rejects(silent, "was lost");
    }
}
