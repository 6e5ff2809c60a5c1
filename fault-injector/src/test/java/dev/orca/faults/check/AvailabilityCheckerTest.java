package dev.orca.faults.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.faults.history.Event;
import dev.orca.faults.history.Operation.Kind;
import dev.orca.faults.history.Operation.Outcome;
import dev.orca.faults.history.Story;
import java.util.List;
import org.junit.jupiter.api.Test;

class AvailabilityCheckerTest extends CheckerTest {
    private final Story story = new Story("saucr");

    AvailabilityCheckerTest() {
        super(Check.AVAILABILITY);
    }

    @Test
    void passesOnceEveryServerServesAfterHealing() {
        story.op(Kind.PROBE, "").on(3);
        assertThat(verdict(story)).isEqualTo(Verdict.INCONCLUSIVE);
        story.event(Event.Type.HEALED, 0, "");
        story.op(Kind.PROBE, "").on(1);
        story.op(Kind.PROBE, "").on(2);
        rejects(story, "server 3 did not serve");
        story.op(Kind.PROBE, "").on(3);
        assertThat(verdict(story)).isEqualTo(Verdict.PASS);
    }

    @Test
    void aWitnessMustSyncAfterHealingAndNeedNotServe() {
        story.witnessed().event(Event.Type.WITNESS_SYNCED, 3, "").event(Event.Type.HEALED, 0, "");
        story.op(Kind.PROBE, "").on(1);
        story.op(Kind.PROBE, "").on(2);
        rejects(story, "witness 3 did not sync");
        story.event(Event.Type.WITNESS_SYNCED, 3, "");
        assertThat(verdict(story)).isEqualTo(Verdict.PASS);
    }

    @Test
    void aWitnessMayWaitOnlyForDataVotersThatAreDown() {
        String why = "this witness " + Event.AWAITS_DATA_QUORUM;
        Story down = new Story("cad").witnessed().event(Event.Type.KILL, 1, "").event(Event.Type.WAIT, 0, why);
        allows(down);
        rejects(down.event(Event.Type.START, 1, "").event(Event.Type.WAIT, 0, why), "waited with no cause");
        Story other = new Story("cad").witnessed().event(Event.Type.KILL, 1, "");
        rejects(other.event(Event.Type.WAIT, 0, "for another reason"), "waited with no cause");
    }

    @Test
    void rejectsAStallOrAnExitThoughAllEndsWell() {
        rejects(healed(new Story("cad").event(Event.Type.STALL, 0, "all looking")), "did not serve: all looking");
        rejects(healed(new Story("cad").event(Event.Type.EXIT, 2, "server 2 exited")), "server 2 exited");
    }

    @Test
    void rejectsAFailedReaderButNotATrialThatShowedNothing() {
        for (Kind reader : List.of(Kind.SLOW_READ, Kind.HUNG_READ)) {
            Story trials = healed(new Story("cad"));
            trials.op(reader, "").ends(Outcome.UNKNOWN);
            assertThat(verdict(trials)).isEqualTo(Verdict.PASS);
            trials.op(reader, "").ends(Outcome.FAILED);
            assertThat(verdict(trials)).isEqualTo(Verdict.VIOLATION);
        }
    }

    @Test
    void saucrMayWaitAfterPowerCutsCloseTogether() {
        story.event(Event.Type.POWER_CUT, 1, "").event(Event.Type.POWER_CUT, 2, "");
        assertThat(verdict(waited(story))).isEqualTo(Verdict.WAITED);
    }

    @Test
    void nothingElseExcusesAWait() {
        story.event(Event.Type.POWER_CUT, 1, "").later(5_000_000).event(Event.Type.POWER_CUT, 2, "");
        rejects(waited(story), "no cause");
        rejects(
                waited(new Story("cad").event(Event.Type.POWER_CUT, 1, "").event(Event.Type.POWER_CUT, 2, "")),
                "no cause");
        rejects(healed(new Story("saucr").event(Event.Type.KILL, 1, "").event(Event.Type.WAIT, 0, "")), "no cause");
    }

    private static Story waited(Story story) {
        return healed(story.event(Event.Type.WAIT, 0, "too few intact")).event(Event.Type.LOSS_ACCEPTED, 0, "");
    }

    private static Story healed(Story story) {
        story.event(Event.Type.HEALED, 0, "");
        for (int server = 1; server <= 3; server++) {
            story.op(Kind.PROBE, "").on(server);
        }
        return story;
    }
}
