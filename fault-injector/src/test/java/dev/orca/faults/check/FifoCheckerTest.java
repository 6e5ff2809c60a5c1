package dev.orca.faults.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.faults.history.Story;
import org.junit.jupiter.api.Test;

class FifoCheckerTest extends CheckerTest {
    private final Story story = new Story("stock");

    FifoCheckerTest() {
        super(Check.FIFO);
    }

    @Test
    void passesOnlyWithEnoughRequests() {
        for (int version = 1; version <= 10; version++) {
            story.write(version, version, version);
            assertThat(verdict(story)).isEqualTo(Verdict.INCONCLUSIVE);
            story.read(version, version, version);
        }
        assertThat(verdict(story)).isEqualTo(Verdict.PASS);
    }

    @Test
    void rejectsAReadThatMissesAWriteStillInFlightBeforeIt() {
        story.write(1, 1, 5).during(1, 8);
        story.read(0, 0, 1).during(2, 9).over(2);
        allows(story);
        story.read(0, 0, 1).during(2, 9);
        rejects(story, "a read overtook");
    }

    @Test
    void rejectsAReadThatSeesTheWriteBehindIt() {
        story.read(1, 1, 5).during(1, 8);
        story.write(1, 1, 5).during(2, 9);
        rejects(story, "a write overtook");
    }
}
