package dev.orca.faults.check;

import static dev.orca.faults.history.Story.zxid;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.faults.history.Operation;
import dev.orca.faults.history.Operation.Kind;
import dev.orca.faults.history.Story;
import org.junit.jupiter.api.Test;

class MonotonicCheckerTest extends CheckerTest {
    private final Story story = new Story("cad");

    MonotonicCheckerTest() {
        super(Check.MONOTONIC);
    }

    @Test
    void passesOnlyWithEnoughReads() {
        for (int version = 1; version <= 20; version++) {
            assertThat(verdict(story)).isEqualTo(Verdict.INCONCLUSIVE);
            story.read(version, version, version);
        }
        assertThat(verdict(story)).isEqualTo(Verdict.PASS);
    }

    @Test
    void rejectsAnOlderReadByAnotherClient() {
        story.read(2, 2, 20).by(1).on(1);
        story.read(1, 1, 10).by(2).on(3);
        assertThat(rejects(story, "went back in time").evidence())
                .extracting(Operation::server)
                .containsExactly(1, 3);
    }

    @Test
    void readsThatOverlapHaveNoOrder() {
        story.read(2, 2, 20).during(1, 5);
        story.read(1, 1, 10).during(5, 9);
        allows(story);
    }

    @Test
    void anAcknowledgedWriteNeedNotBeVisibleYet() {
        story.write(2, 2, 20);
        story.read(1, 1, 10);
        allows(story);
    }

    @Test
    void rejectsAStaleReadOfAnotherKey() {
        story.write(2, 2, zxid(1, 2));
        story.read(9, 1, zxid(1, 3)).key("other");
        story.read(1, 1, zxid(1, 1));
        assertThat(rejects(story, "lacks a change").evidence()).hasSize(3);
    }

    @Test
    void anUnreadWriteOfAnEarlierEpochMayHaveBeenLost() {
        story.write(2, 2, zxid(1, 2));
        story.read(9, 1, zxid(2, 1)).key("other");
        story.read(1, 1, zxid(1, 1));
        allows(story);
    }

    @Test
    void aNotificationRevealsItsChange() {
        story.write(2, 2, 20);
        story.op(Kind.NOTIFY, "r").zxid(20);
        story.read(1, 1, 10).by(2);
        rejects(story, "went back in time");
    }

    @Test
    void rejectsAListThatLostAnElementThoughItIsNewer() {
        story.list(zxid(1, 2), 1, 2);
        story.list(zxid(2, 1), 1, 3);
        rejects(story, "lacks element 2");
    }
}
