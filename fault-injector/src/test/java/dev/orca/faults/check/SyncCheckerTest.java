package dev.orca.faults.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.faults.history.Event;
import dev.orca.faults.history.Operation.Kind;
import dev.orca.faults.history.Operation.Outcome;
import dev.orca.faults.history.Story;
import org.junit.jupiter.api.Test;

class SyncCheckerTest extends CheckerTest {
    SyncCheckerTest() {
        super(Check.SYNC);
    }

    @Test
    void aReadAfterASyncShowsWhatWasAcknowledgedBeforeIt() {
        rejects(staleAfterSync(new Story("stock")), "went back in time");
        allows(staleAfterSync(new Story("cad")));
    }

    @Test
    void aReadMayLackWhatCameAfterTheSyncBegan() {
        Story story = new Story("stock");
        story.op(Kind.SYNC, "").by(2);
        story.write(1, 1, 0x10);
        story.read(0, 0, 0x1).by(2);
        story.read(0, 0, 0x1).by(3);
        allows(story);
    }

    @Test
    void nothingIsPromisedWhileZooKeeperLeads() {
        allows(staleAfterSync(new Story("cad").mixed(false).event(Event.Type.ROLE, 3, "leader")));
        rejects(staleAfterSync(new Story("cad").mixed(false).event(Event.Type.ROLE, 3, "follower")), "went back");
    }

    @Test
    void everyServerAnswersASyncAfterHealing() {
        Story story = new Story("stock");
        story.op(Kind.SYNC, "").on(3);
        story.event(Event.Type.HEALED, 0, "");
        story.op(Kind.SYNC, "").on(1);
        story.op(Kind.SYNC, "").on(2);
        story.op(Kind.SYNC, "").on(3).ends(Outcome.UNKNOWN);
        rejects(story, "server 3 answered no sync");
        story.op(Kind.SYNC, "").on(3);
        assertThat(Check.SYNC.owed(story.history())).isEmpty();
    }

    private static Story staleAfterSync(Story story) {
        story.write(1, 1, 0x10);
        story.op(Kind.SYNC, "").by(2).on(3);
        story.read(0, 0, 0x1).by(2).on(3);
        return story;
    }
}
