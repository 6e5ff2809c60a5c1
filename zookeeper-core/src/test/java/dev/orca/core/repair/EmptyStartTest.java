package dev.orca.core.repair;

import static dev.orca.core.repair.Fixtures.zxid;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.cad.Lineage;
import dev.orca.cad.Lineage.Opening;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class EmptyStartTest {
    private boolean founding;
    private boolean connected;
    private final EmptyStart start = new EmptyStart(true, true);

    @Test
    void emptyServersStartAsSoonAsAllHaveSpoken() {
        start.note(2, true, -1, 0);
        assertThat(start.mayVote(voters(), Duration.ZERO)).isFalse();

        start.note(3, true, 0, 0);
        assertThat(start.mayVote(voters(), Duration.ZERO)).isTrue();
    }

    @Test
    void aSilentVoterIsWaitedForLongerThanAnAbsentOne() {
        assertThat(start.mayVote(voters(), Duration.ofSeconds(2))).isTrue();

        connected = true;
        assertThat(start.mayVote(voters(), Duration.ofSeconds(2))).isFalse();
        assertThat(start.mayVote(voters(), Duration.ofSeconds(11))).isTrue();
    }

    @Test
    void anEpochWithoutTransactionsStopsAllButItsFounders() {
        start.note(2, true, 0, 1);
        assertThat(start.mayVote(voters(), Duration.ofHours(1))).isFalse();

        founding = true;
        assertThat(start.mayVote(voters(), Duration.ofHours(1))).isTrue();

        start.note(2, true, zxid(1, 1), 1);
        assertThat(start.mayVote(voters(), Duration.ofHours(1))).isFalse();
    }

    @Test
    void aFencedServerAndALeaderHaveDataUntilTheyAreEmptied() {
        start.note(2, true, -1, 4);
        start.note(3, false, 0, 1);
        assertThat(start.withData(voters())).containsExactly(2L, 3L);

        start.note(2, true, -1, 0);
        assertThat(start.withData(voters())).containsExactly(3L);
    }

    @Test
    void whereNoMajorityMayFoundEveryVoterMustHaveSpoken() {
        EmptyStart strict = new EmptyStart(false, true);
        strict.note(2, true, -1, 0);
        assertThat(strict.mayVote(voters(), Duration.ofDays(1))).isFalse();
        assertThat(strict.unheard(voters())).containsExactly(3L);

        strict.note(3, true, -1, 0);
        assertThat(strict.mayVote(voters(), Duration.ZERO)).isTrue();
    }

    @Test
    void aStandaloneServersDataMayBeFollowedUnlessAnotherHasHadVoters() {
        start.note(2, true, zxid(0, 52), 0);
        assertThat(start.mayVote(voters(), Duration.ZERO)).isTrue();

        start.note(3, true, zxid(1, 1), 1);
        assertThat(start.mayVote(voters(), Duration.ofHours(1))).isFalse();
    }

    @Test
    void aServerIsNewOnlyIfEveryVoterOfTheHistorySaysSo() {
        start.note(2, true, zxid(4, 1), 4);

        start.noteStatuses(1, voters(), Map.of(2L, holder(4, 1L, 2L)));
        start.noteStatuses(1, voters(), Map.of(2L, holder(4, 2L, 3L)));
        start.noteStatuses(1, voters(), Map.of(2L, holder(4)));
        start.noteStatuses(1, voters(), Map.of(2L, holder(3, 2L)));
        start.noteStatuses(1, voters(), Map.of(3L, holder(4, 3L)));
        assertThat(start.mayVote(voters(), Duration.ofHours(1))).isFalse();

        start.noteStatuses(1, voters(), Map.of(2L, holder(4, 2L, 3L), 3L, holder(4, 2L, 3L)));
        assertThat(start.mayVote(voters(), Duration.ZERO)).isTrue();
    }

    /** A server in epoch 4, which last noted these voters in the given epoch. */
    private static Message.Status holder(long epoch, Long... voters) {
        Lineage lineage = Lineage.NONE.opened(new Opening(epoch, 7, 0, false), Set.of(voters));
        return new Message.Status(true, true, 4, zxid(4, 1), 0, lineage);
    }

    private Voters voters() {
        return new Voters(Set.of(2L, 3L), connected ? Set.of(2L, 3L) : Set.of(), founding, false);
    }
}
