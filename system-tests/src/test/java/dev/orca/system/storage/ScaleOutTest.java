package dev.orca.system.storage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.cad.Mode;
import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.Server;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** One server's data seeds an ensemble of three. */
class ScaleOutTest {
    private static Ensemble three(Mode mode) {
        return Ensemble.builder().mode(mode).timeout(Duration.ofSeconds(40)).build();
    }

    /** Runs server 1 alone, writes, and stops it with the configuration of three in place. */
    private static Ledger fillAlone(Ensemble ensemble, boolean standalone) throws Exception {
        Server seed = ensemble.server(1);
        seed.setConfig("standaloneEnabled", standalone)
                .editConfig(text -> text.replaceAll("(?m)^server\\.[23]=.*\\n", ""))
                .start()
                .awaitServing();
        Ledger ledger = new Ledger(ensemble);
        ledger.write(seed, 5);
        seed.stop();
        seed.editConfig(UnaryOperator.identity());
        return ledger;
    }

    @Test
    void newServersThatStartFirstWaitForTheStandaloneOne() throws Exception {
        try (Ensemble ensemble = three(Mode.LINEARIZABLE)) {
            Ledger ledger = fillAlone(ensemble, true);

            ensemble.launch(List.of(ensemble.server(2), ensemble.server(3)));
            assertThat(Ledger.awaitRefusal(ensemble.server(3))).contains("have not said", "initialize");
            ensemble.start();

            ledger.assertHeldByAll();
        }
    }

    /** It has then opened an epoch, so that no zxid of a lost write is used again. */
    @Test
    void newServersFollowAStandaloneOneThatWasKilledInCad() throws Exception {
        try (Ensemble ensemble = three(Mode.CAD)) {
            Server seed = ensemble.server(1);
            seed.setConfig("standaloneEnabled", true)
                    .editConfig(text -> text.replaceAll("(?m)^server\\.[23]=.*\\n", ""))
                    .start()
                    .awaitServing()
                    .kill();
            Ledger ledger = fillAlone(ensemble, true);

            ensemble.start();

            ledger.assertHeldByAll();
        }
    }

    @Test
    void newServersFollowAFormerOnlyVoter() throws Exception {
        try (Ensemble ensemble = three(Mode.STOCK)) {
            Ledger ledger = fillAlone(ensemble, false);

            Ledger.awaitElection(ensemble.server(1).start());
            ensemble.start();

            ledger.assertHeldByAll();
        }
    }
}
