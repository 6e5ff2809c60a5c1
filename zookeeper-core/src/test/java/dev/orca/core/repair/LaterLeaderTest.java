package dev.orca.core.repair;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class LaterLeaderTest {
    private static final long SECOND = 1_000_000_000;

    private final LaterLeader later = new LaterLeader();

    @Test
    void aLeadersOwnWordIsNotEnough() {
        vote(2, OptionalLong.of(2));

        assertThat(later.missed(SECOND)).isEmpty();
    }

    @Test
    void itIsFollowedAfterAGraceAndOnlyWhileAQuorumNamesIt() {
        vote(2, OptionalLong.of(2));
        vote(3, OptionalLong.of(2));
        assertThat(later.missed(0)).isEmpty();
        assertThat(later.missed(SECOND)).hasValue(2);

        vote(3, OptionalLong.empty());
        assertThat(later.missed(SECOND)).isEmpty();
    }

    private void vote(long voter, OptionalLong leader) {
        later.note(voter, leader, voters -> voters.size() >= 2, 0);
    }
}
