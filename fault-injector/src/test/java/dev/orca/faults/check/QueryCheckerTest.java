package dev.orca.faults.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.faults.history.JobStages;
import dev.orca.faults.history.Operation.Kind;
import dev.orca.faults.history.Operation.Outcome;
import dev.orca.faults.history.Story;
import org.junit.jupiter.api.Test;

/** The queries are for stage 0, in which the steady jobs are 3, 6 and 9. */
class QueryCheckerTest extends CheckerTest {
    QueryCheckerTest() {
        super(Check.QUERIES);
    }

    @Test
    void aPassNeedsQueriesUnderFaultsAndEveryOrcaServerAtTheEnd() {
        assertThat(verdict(audited(new Story("cad"), 3, 3))).isEqualTo(Verdict.PASS);
        assertThat(verdict(audited(new Story("cad"), 2, 3))).isEqualTo(Verdict.INCONCLUSIVE);
        assertThat(verdict(audited(new Story("cad"), 3, 2))).isEqualTo(Verdict.INCONCLUSIVE);
        assertThat(verdict(audited(new Story("cad").mixed(true), 3, 2))).isEqualTo(Verdict.PASS);
    }

    @Test
    void theIndexAndTheWalkMustFindWhatTheClientFinds() {
        Story stale = audited(new Story("cad"), 3, 3);
        stale.op(Kind.FINAL_INDEXED, "jobs").on(2).elements(10, 3, 6, 9);
        rejects(stale, "the index of server 2 finds [10, 3, 6, 9]");

        Story gap = audited(new Story("cad"), 3, 3);
        gap.op(Kind.FINAL_WALKED, "jobs").on(3).elements(3, 9);
        rejects(gap, "the walk of server 3");
    }

    @Test
    void walksAloneProveNothingOfAnIndex() {
        Story story = audited(new Story("cad"), 3, 2);
        story.op(Kind.FINAL_FILTERED, "jobs").on(3).elements(3, 6, 9);
        story.op(Kind.FINAL_WALKED, "jobs").on(3).elements(3, 6, 9);
        rejects(story, "the index of server 3 never answered");
    }

    @Test
    void aSteadyJobAppearsExactlyOnceInEveryMode() {
        rejects(query(new Story("stock"), 3, 9), "lacks job 6");
        rejects(query(new Story("stock"), 3, 6, 6, 9), "twice");
        rejects(query(new Story("stock"), 3, 4, 6, 9), "shows job 4");
        rejects(query(new Story("stock"), 10, 3, 6, 9), "shows job 10");
    }

    @Test
    void anAcknowledgedWriteBindsOnlyLinearizableQueries() {
        rejects(query(written("linearizable", 0), 3, 6, 9), "lacks job 10");
        rejects(query(written("linearizable", 0, JobStages.DELETED), 10, 3, 6, 9), "shows job 10");
        allows(query(written("cad", 0), 3, 6, 9));
    }

    @Test
    void anEarlierQueryBindsOnlyMonotonicOnes() {
        rejects(query(query(written("cad", 0), 10, 3, 6, 9), 3, 6, 9), "lacks job 10");
        allows(query(query(written("stock", 0), 10, 3, 6, 9), 3, 6, 9));
    }

    @Test
    void aWriteWithNoAnswerMayLandOrNot() {
        Story story = written("linearizable", 0);
        story.op(Kind.JOB, "jobs").value(10).ends(Outcome.UNKNOWN).version(1);
        allows(query(query(story, 10, 3, 6, 9), 3, 6, 9));
    }

    @Test
    void onlyZooKeeperMayFailAQuery() {
        Story story = new Story("cad").mixed(true);
        story.op(Kind.QUERY, "jobs").on(3).ends(Outcome.FAILED);
        allows(story);
        story.op(Kind.QUERY, "jobs").on(2).ends(Outcome.FAILED);
        rejects(story, "server 2 failed a query");
    }

    private static Story written(String mode, int... stages) {
        Story story = new Story(mode);
        for (int stage : stages) {
            story.op(Kind.JOB, "jobs").value(10).version(stage);
        }
        return story;
    }

    private static Story query(Story story, long... jobs) {
        story.op(Kind.QUERY, "jobs").elements(jobs);
        return story;
    }

    private static Story audited(Story story, int queries, int servers) {
        for (int made = 0; made < queries; made++) {
            query(story, 3, 6, 9);
        }
        for (int server = 1; server <= servers; server++) {
            story.op(Kind.FINAL_FILTERED, "jobs").on(server).elements(3, 6, 9);
            story.op(Kind.FINAL_WALKED, "jobs").on(server).elements(3, 6, 9);
            story.op(Kind.FINAL_INDEXED, "jobs").on(server).elements(3, 6, 9);
        }
        return story;
    }
}
