package dev.orca.faults.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.faults.history.Story;
import java.util.EnumSet;
import java.util.Set;
import org.junit.jupiter.api.Test;

class MixedEnsembleTest extends CheckerTest {
    MixedEnsembleTest() {
        super(Check.MONOTONIC);
    }

    @Test
    void aVoterThatRunsZooKeeperEndsTheModesPromisesAndAnObserverDoesNot() {
        assertThat(promised(new Story("linearizable")))
                .containsExactlyInAnyOrderElementsOf(EnumSet.complementOf(EnumSet.of(Check.SYNC)));
        assertThat(promised(new Story("linearizable").mixed(true)))
                .contains(Check.LINEARIZABLE, Check.SYNC)
                .doesNotContain(Check.MOVES, Check.SNAPSHOTS);
        assertThat(promised(new Story("linearizable").mixed(false)))
                .contains(Check.DURABILITY, Check.SYNC)
                .doesNotContain(Check.MONOTONIC, Check.LINEARIZABLE);
    }

    @Test
    void onlyZooKeepersReadsMayBeStale() {
        Story story = new Story("cad").mixed(true);
        story.read(2, 2, 0x20).on(1);
        story.read(1, 1, 0x10).on(3);
        allows(story);
        story.read(1, 1, 0x10).on(2);
        rejects(story, "went back in time");
    }

    private static Set<Check> promised(Story story) {
        return Check.promisedBy(story.history().header());
    }
}
