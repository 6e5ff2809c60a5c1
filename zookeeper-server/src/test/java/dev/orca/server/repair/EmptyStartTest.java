package dev.orca.server.repair;

import static dev.orca.server.storage.TestServer.zxid;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Set;
import org.junit.jupiter.api.Test;

class EmptyStartTest {
    private boolean founding;
    private boolean connected;
    private final EmptyStart start = new EmptyStart(() -> Set.of(2L, 3L), server -> connected, () -> founding);

    @Test
    void emptyServersStartAsSoonAsAllHaveSpoken() {
        start.note(2, true, -1, 0);
        assertThat(start.mayVote(Duration.ZERO)).isFalse();

        start.note(3, true, 0, 0);
        assertThat(start.mayVote(Duration.ZERO)).isTrue();
    }

    @Test
    void aSilentVoterIsWaitedForLongerThanAnAbsentOne() {
        assertThat(start.mayVote(Duration.ofSeconds(2))).isTrue();

        connected = true;
        assertThat(start.mayVote(Duration.ofSeconds(2))).isFalse();
        assertThat(start.mayVote(Duration.ofSeconds(11))).isTrue();
    }

    @Test
    void anEpochWithoutTransactionsStopsAllButItsFounders() {
        start.note(2, true, 0, 1);
        assertThat(start.mayVote(Duration.ofHours(1))).isFalse();

        founding = true;
        assertThat(start.mayVote(Duration.ofHours(1))).isTrue();

        start.note(2, true, zxid(1, 1), 1);
        assertThat(start.mayVote(Duration.ofHours(1))).isFalse();
    }

    @Test
    void aFencedServerAndALeaderHaveDataUntilTheyAreEmptied() {
        start.note(2, true, -1, 4);
        start.note(3, false, 0, 1);
        assertThat(start.votersWithData()).containsExactly(2L, 3L);

        start.note(2, true, -1, 0);
        assertThat(start.votersWithData()).containsExactly(3L);
    }
}
