package dev.orca.faults.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.faults.history.Story;

/** The two things that the test of a checker says about a story. */
abstract class CheckerTest {
    private final Check check;

    CheckerTest(Check check) {
        this.check = check;
    }

    Violation rejects(Story story, String because) {
        Finding finding = check.judge(story.history());
        assertThat(finding.verdict()).as(finding.note()).isEqualTo(Verdict.VIOLATION);
        assertThat(finding.examples().get(0).summary()).contains(because);
        return finding.examples().get(0);
    }

    /** Most stories are too short to pass, so this asks only that nothing is held against them. */
    void allows(Story story) {
        assertThat(check.judge(story.history()).examples()).isEmpty();
    }

    Verdict verdict(Story story) {
        return check.judge(story.history()).verdict();
    }
}
