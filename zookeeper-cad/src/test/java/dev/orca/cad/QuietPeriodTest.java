package dev.orca.cad;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import org.junit.jupiter.api.Test;

class QuietPeriodTest {
    private final QuietPeriod quiet = new QuietPeriod(Set.of(1L, 2L), 900);

    @Test
    void withoutLeasesThereIsNothingToWaitFor() {
        assertThat(quiet.end(1_000)).isEqualTo(1_000);
    }

    @Test
    void oneAbsentVoterMeansAFullRemovalTime() {
        quiet.leasesInUse(500);
        quiet.letGo(1);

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
