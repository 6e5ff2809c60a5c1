package dev.orca.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.simulator.story.Bug;
import dev.orca.simulator.story.Mark;
import dev.orca.simulator.story.Outcome;
import dev.orca.simulator.story.Story;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a handover must achieve. The invariants say only what it must not do. */
class HandoverTest {
    private final List<String> trace = new ArrayList<>();

    /** Each server has one client, and whichever leads first is asked to hand over to another. */
    @ParameterizedTest
    @CsvSource({"linearizable,1", "linearizable,2", "cad,1", "cad,2", "saucr,1", "stock,1", "stock,2"})
    void noClientOfAnyServerLosesItsConnection(String mode, int loops) {
        Outcome outcome = play("""
                seed 2
                mode %s
                loops %d
                at 0.000 create a /a
                at 399.900 flood-writes all times 20
                at 400.000 hand-over 1
                at 600.000 flood-writes all times 20
                at 600.100 hand-over 2
                """.formatted(mode, loops));

        assertThat(outcome.violation()).isNull();
        assertThat(trace).filteredOn(line -> line.contains("is carried into")).hasSize(6);
        assertThat(trace).noneMatch(line -> line.contains("closed the connection") && line.contains("hangs up"));
    }

    @Test
    void aWeightlessServerIsNoSuccessor() {
        Outcome outcome = play("""
                seed 2
                servers 5
                voters 5
                weights yes
                at 400.000 hand-over 5
                """);

        assertThat(outcome.violation()).isNull();
        assertThat(outcome.marks()).doesNotContain(Mark.LEAD_HANDED_OVER, Mark.LEADER_CHANGED);
    }

    @Test
    void connectionsCloseIfNoRoleComesForThem() {
        Outcome outcome = play("""
                seed 2
                until-ms 3500
                session-ms 30000
                at 400.000 hand-over 2
                at 400.000 after role-end isolate 1 for 3000
                """);

        assertThat(outcome.violation()).isNull();
        assertThat(trace).anyMatch(line -> line.matches(" *2\\d{3}\\..*client a hangs up: server 1 has closed.*"));
    }

    private Outcome play(String story) {
        return Stages.WITH_EVERY_BUG.play(Story.parse(story), Bug.NONE, trace::add);
    }
}
