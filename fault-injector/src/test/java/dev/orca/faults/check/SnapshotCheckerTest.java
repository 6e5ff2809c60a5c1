package dev.orca.faults.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.faults.history.Event;
import dev.orca.faults.history.Operation.Kind;
import dev.orca.faults.history.Operation.Outcome;
import dev.orca.faults.history.Story;
import java.util.List;
import org.junit.jupiter.api.Test;

class SnapshotCheckerTest extends CheckerTest {
    private final Story story = new Story("linearizable");

    SnapshotCheckerTest() {
        super(Check.SNAPSHOTS);
    }

    @Test
    void passesOnceEveryServerHasAllThatWasMade() {
        for (int node = 1; node <= 4; node++) {
            story.op(Kind.RECREATE, "f").value(node);
        }
        story.op(Kind.RECREATE, "f").value(5).ends(Outcome.UNKNOWN);
        holds(story, 1, 1, 2, 3, 4);
        holds(story, 2, 1, 2, 3, 4);
        assertThat(verdict(story)).isEqualTo(Verdict.INCONCLUSIVE);
        holds(story, 3, 1, 2, 3, 4);
        assertThat(verdict(story)).isEqualTo(Verdict.PASS);
    }

    @Test
    void rejectsAChildThatExistsAndIsNotListed() {
        story.op(Kind.FINAL_LISTED, "f").elements(1);
        story.op(Kind.FINAL_FOUND, "f").elements(1, 2);
        rejects(story, "child of node 2 that it does not list");
    }

    @Test
    void rejectsServersThatDiffer() {
        holds(story, 1, 1, 2);
        holds(story, 2, 1);
        rejects(story, "differ on the child of node 2");
    }

    @Test
    void onlyAModeThatAcknowledgesEarlyMayLoseAChildEverywhere() {
        Story cad = new Story("cad");
        for (Story each : List.of(story, cad)) {
            each.op(Kind.RECREATE, "f").value(1);
            holds(each, 1);
        }
        rejects(story, "lacks the child of node 1");
        allows(cad);
    }

    @Test
    void anAclIsTheLastAcknowledgedOrALaterOne() {
        allows(aclsEndingWith(2, 20, 20));
        allows(aclsEndingWith(3, 30, 30));
        rejects(aclsEndingWith(1, 10, 10), "server 1 does not have the last ACL");
        rejects(aclsEndingWith(2, 20, 10), "server 2 does not have the last ACL");
        rejects(aclsEndingWith(3, 20, 20), "server 1 does not have the last ACL");
        rejects(aclsEndingWith(3, 30, 40), "differ on the ACL");
    }

    @Test
    void rejectsAnExitOnlyBeforeTheServerHasServed() {
        story.event(Event.Type.START, 1, "").event(Event.Type.ROLE, 1, "follower");
        allows(story.event(Event.Type.EXIT, 1, "out of memory"));
        story.event(Event.Type.START, 1, "").event(Event.Type.ROLE, 1, "looking");
        rejects(story.event(Event.Type.EXIT, 1, "no acls"), "could not start from its files: no acls");
    }

    private static void holds(Story story, int server, long... nodes) {
        story.op(Kind.FINAL_LISTED, "f").elements(nodes).on(server);
        story.op(Kind.FINAL_FOUND, "f").elements(nodes).on(server);
    }

    private static Story aclsEndingWith(int version, long onFirst, long onSecond) {
        Story story = new Story("cad");
        story.op(Kind.SET_ACL, "a").value(10).version(1);
        story.op(Kind.SET_ACL, "a").value(20).version(2);
        story.op(Kind.SET_ACL, "a").value(30).ends(Outcome.UNKNOWN);
        story.op(Kind.SET_ACL, "a").value(40).ends(Outcome.UNKNOWN);
        story.op(Kind.FINAL_ACL, "a").value(onFirst).version(version).on(1);
        story.op(Kind.FINAL_ACL, "a").value(onSecond).version(version).on(2);
        return story;
    }
}
