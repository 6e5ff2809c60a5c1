package dev.orca.cad;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import org.junit.jupiter.api.Test;

class QuietPeriodTest {
    private final QuietPeriod quiet = new QuietPeriod(Set.of(1L, 2L), 900, 800);

    @Test
    void withoutLeasesThereIsNothingToWaitFor() {
        assertThat(quiet.end(1_000)).isEqualTo(900);
    }

    @Test
    void anAbsentVoterMeansARemovalTimeFromTheQuorumsLastAnswer() {
        quiet.leasesInUse(500);
        quiet.letGo(1);
        assertThat(quiet.end(1_000)).isEqualTo(1_400);

        quiet.leftRoleAt(950);
        quiet.leftRoleAt(920);
        assertThat(quiet.end(1_000)).isEqualTo(1_450);

        quiet.leftRoleAt(Long.MAX_VALUE);
        assertThat(quiet.end(1_000)).isEqualTo(1_500);
    }

    @Test
    void onceAllHaveLetGoOnlyAFormerVoterCanHoldALease() {
        quiet.leasesInUse(500);
        quiet.letGo(1);
        quiet.letGo(2);

        assertThat(quiet.end(1_000)).isEqualTo(1_400);
    }
}
