package dev.orca.faults.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class SimulationTest {
    private static final int THREADS = 2;

    @Test
    void aSliceOfSchedulesHoldsEveryInvariantAndTakesEveryRareBranch() throws InterruptedException {
        Campaign campaign = run(1, 5_000, Bug.NONE);

        assertThat(campaign.failure()).isEmpty();
        assertThat(campaign.finished()).isEqualTo(5_000);
        assertThat(Mark.values())
                .filteredOn(mark -> campaign.reached(mark) == 0)
                .isEmpty();
    }

    @ParameterizedTest
    @EnumSource(
            mode = EnumSource.Mode.EXCLUDE,
            names = {"NONE", "NO_INTACT_IN_RECONFIG", "QUIET_FROM_OWN_ROLE"})
    void aPlantedBugIsCaught(Bug bug) throws InterruptedException {
        assertCaught(bug, run(1, 100_000, bug).failure());
    }

    /** Only one schedule in tens of thousands shows these, so each search starts at a seed that is known to. */
    @ParameterizedTest
    @CsvSource({"NO_INTACT_IN_RECONFIG, 69378", "QUIET_FROM_OWN_ROLE, 54707"})
    void aRarePlantedBugIsCaught(Bug bug, long firstSeed) throws InterruptedException {
        assertCaught(bug, run(firstSeed, 300_000, bug).failure());
    }

    @Test
    void aSeedReplaysExactlyWithOrWithoutATrace() {
        for (long seed = 1; seed <= 5; seed++) {
            List<String> first = new ArrayList<>();
            List<String> second = new ArrayList<>();
            Outcome traced = new World(seed, Bug.NONE, first::add).run();
            new World(seed, Bug.NONE, second::add).run();

            assertThat(first).hasSizeGreaterThan(100).isEqualTo(second);
            assertThat(new World(seed, Bug.NONE, null).run()).isEqualTo(traced);
        }
    }

    private static void assertCaught(Bug bug, Optional<Outcome> failure) {
        assertThat(failure).as("a violation with %s", bug).isPresent();
        Outcome outcome = failure.orElseThrow();
        assertThat(outcome.violation().invariant).isNotEqualTo(Invariant.NO_EXCEPTION);
        assertThat(new World(outcome.seed(), Bug.NONE, null).run().violation())
                .as("the same seed without the bug")
                .isNull();
    }

    private static Campaign run(long firstSeed, long schedules, Bug bug) throws InterruptedException {
        return new Campaign(firstSeed, schedules, bug).run(THREADS, finished -> {});
    }
}
