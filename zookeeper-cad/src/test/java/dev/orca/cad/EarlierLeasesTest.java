package dev.orca.cad;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class EarlierLeasesTest {
    @Test
    void aLongRemovalTimeCountsUntilItsLeasesAreOverHoweverManyLeadersFollow() {
        EarlierLeases leases = new EarlierLeases();
        leases.following(12_000);
        assertThat(leases.removalNanos(50_000)).isEqualTo(12_000);

        leases.left(50_000);
        leases.following(500);
        leases.left(51_000);
        leases.following(500);

        assertThat(leases.removalNanos(61_999)).isEqualTo(12_000);
        assertThat(leases.removalNanos(62_000)).isEqualTo(500);
    }
}
