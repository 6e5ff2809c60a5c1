package dev.orca.faults.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.faults.history.Event;
import dev.orca.faults.history.Operation.Kind;
import dev.orca.faults.history.Story;
import org.junit.jupiter.api.Test;

class TreeCheckerTest extends CheckerTest {
    private final Story story = new Story("cad");

    TreeCheckerTest() {
        super(Check.TREES);
    }

    @Test
    void passesOnlyWithTheTreeOfEveryServer() {
        for (int server = 1; server <= 3; server++) {
            assertThat(verdict(story)).isEqualTo(Verdict.INCONCLUSIVE);
            story.op(Kind.TREE, "").on(server).value(42);
        }
        assertThat(verdict(story)).isEqualTo(Verdict.PASS);
    }

    @Test
    void rejectsAMismatchThatAServerReports() {
        rejects(story.event(Event.Type.DIGEST_MISMATCH, 2, "4"), "server 2 counts 4 digest mismatches");
    }

    @Test
    void rejectsTreesThatDiffer() {
        story.op(Kind.TREE, "").on(1).value(42);
        story.op(Kind.TREE, "").on(3).value(43);
        rejects(story, "servers 1 and 3");
    }
}
