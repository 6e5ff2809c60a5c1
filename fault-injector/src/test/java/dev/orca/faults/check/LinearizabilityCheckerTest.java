package dev.orca.faults.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.faults.history.Operation.Outcome;
import dev.orca.faults.history.Story;
import org.junit.jupiter.api.Test;

class LinearizabilityCheckerTest extends CheckerTest {
    private final Story story = new Story("linearizable");

    LinearizabilityCheckerTest() {
        super(Check.LINEARIZABLE);
    }

    @Test
    void passesOnlyWithEnoughReadsAndWrites() {
        for (int version = 1; version <= 10; version++) {
            story.write(version, version, version);
            assertThat(verdict(story)).isEqualTo(Verdict.INCONCLUSIVE);
            story.read(version, version, version);
        }
        assertThat(verdict(story)).isEqualTo(Verdict.PASS);
    }

    @Test
    void rejectsAReadThatMissesAnAcknowledgedWrite() {
        story.write(1, 1, 5);
        story.read(0, 0, 1);
        rejects(story, "already replaced");
    }

    @Test
    void rejectsAReadFromTheFuture() {
        story.read(1, 1, 5);
        story.write(1, 1, 5);
        rejects(story, "ordered before something that preceded it");
    }

    @Test
    void rejectsTwoWinnersOfOneCompareAndSet() {
        story.cas(0, 1, 5).during(1, 9);
        story.cas(0, 2, 6).during(1, 9);
        rejects(story, "one version has two values");
    }

    @Test
    void rejectsARefusalWithNoCause() {
        story.cas(0, 1, 0).ends(Outcome.REJECTED);
        rejects(story, "no write can have made version 1");
    }

    @Test
    void anUnknownWriteMayTakeEffectLongAfterItsClientGaveUp() {
        story.write(1, 0, 0).ends(Outcome.UNKNOWN);
        story.read(0, 0, 1);
        story.read(1, 1, 5);
        allows(story);
        story.read(0, 0, 1);
        rejects(story, "already replaced");
    }

    @Test
    void rejectsAListThatMissesAnAcknowledgedAddition() {
        story.add(1, 5);
        story.list(1);
        rejects(story, "lacks element 1");
    }
}
