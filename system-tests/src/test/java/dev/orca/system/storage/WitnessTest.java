package dev.orca.system.storage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.cad.Mode;
import dev.orca.ensemble.Ensemble;
import org.junit.jupiter.api.Test;

/** The short tour of a witness. The long tests beside it and {@code SiteLossTest} have the rest. */
class WitnessTest {
    @Test
    void takesNoClientAndLendsWhatOnlyItHolds() throws Exception {
        try (TwoSites sites = new TwoSites(Ensemble.builder().mode(Mode.LINEARIZABLE))) {
            assertThat(sites.witness.command("stat")).contains("Mode: witness");
            assertThat(sites.witness.mntr())
                    .containsEntry("zk_orca_witness", "1")
                    .containsEntry("zk_orca_witnesses", "3");
            sites.assertTurnsAway(false);

            sites.assertBorrows();

            assertThat(sites.ensemble.awaitLeader().metric("zk_orca_witness_needed"))
                    .isOne();
        }
    }
}
