package dev.orca.faults.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.faults.history.Operation.Kind;
import dev.orca.faults.history.Story;
import org.junit.jupiter.api.Test;

class WatchCheckerTest extends CheckerTest {
    private final Story story = new Story("cad");

    WatchCheckerTest() {
        super(Check.WATCHES);
    }

    @Test
    void passesOnlyOnceWatchesHaveFired() {
        for (int change = 1; change <= 3; change++) {
            story.read(change, change, change).as(Kind.WATCH);
            assertThat(verdict(story)).isEqualTo(Verdict.INCONCLUSIVE);
            story.op(Kind.NOTIFY, "r").zxid(change + 1);
        }
        assertThat(verdict(story)).isEqualTo(Verdict.PASS);
    }

    @Test
    void rejectsAChangeWithNoNotificationEvenAfterAReconnect() {
        story.read(1, 1, 5).as(Kind.WATCH);
        story.read(2, 2, 6).by(2);
        allows(story);
        story.read(2, 2, 6).over(7).on(2);
        rejects(story, "no notification came first");
    }

    @Test
    void rejectsNotificationsOutOfOrder() {
        story.read(1, 1, 1).as(Kind.WATCH).key("a");
        story.read(2, 1, 2).as(Kind.WATCH).key("b");
        story.op(Kind.NOTIFY, "b").zxid(9);
        story.op(Kind.NOTIFY, "a").zxid(8);
        rejects(story, "out of order");
    }

    @Test
    void rejectsASecondNotificationForOneWatch() {
        story.read(1, 1, 1).as(Kind.WATCH);
        story.op(Kind.NOTIFY, "r").zxid(2);
        story.op(Kind.NOTIFY, "r").zxid(3);
        rejects(story, "no watch set");
    }

    @Test
    void rejectsANotificationOfAChangeThatWasThenLost() {
        story.read(1, 1, 1).as(Kind.WATCH);
        story.op(Kind.NOTIFY, "r");
        story.read(1, 1, 1);
        rejects(story, "the next read lacks");
    }
}
