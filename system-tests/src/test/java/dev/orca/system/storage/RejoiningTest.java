package dev.orca.system.storage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.cad.Mode;
import dev.orca.ensemble.Damage;
import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.EnsembleBuilder;
import dev.orca.ensemble.Fault;
import dev.orca.ensemble.Flavor;
import dev.orca.ensemble.Server;
import dev.orca.server.recovery.LossConsent;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Servers whose past differs from the others', and that must all the same not keep a good server out. */
class RejoiningTest {
    private static EnsembleBuilder builder(Flavor flavor) {
        return Ensemble.builder().flavor(flavor).timeout(Duration.ofSeconds(60));
    }

    private static void runOnly(Ensemble ensemble, Server... servers) {
        ensemble.stop(ensemble.running());
        ensemble.launch(List.of(servers));
        ensemble.awaitServing(List.of(servers));
    }

    @Test
    void aStrangerThatWinsTheElectionIsLeftAlone(@TempDir Path foreign) throws Exception {
        try (Ensemble ensemble = builder(Flavor.orca(Mode.STOCK)).start()) {
            Server stranger = ensemble.server(3);
            new Ledger(ensemble).write(30);
            ensemble.stop(ensemble.servers());
            Volumes.copy(stranger, foreign);
            ensemble.servers().forEach(server -> new Damage(server).emptyVolume());
            Ledger ledger = new Ledger(ensemble.start());
            ledger.write(1);
            ensemble.stop(ensemble.servers());
            Volumes.putBack(foreign, stranger);

            ensemble.launch(List.of(stranger, ensemble.server(1)));
            assertThat(Ledger.awaitRefusal(ensemble.server(1))).contains("will not follow", "another ensemble");
            ensemble.server(2).start().awaitServing();

            Ledger.awaitWaiting(stranger, "is fenced");
            assertThat(Ledger.read(ensemble.server(1).awaitServing())).containsOnlyKeys(ledger.names());
        }
    }

    @Test
    void aServerThatWasDownWhenALossWasAcceptedJoinsAndKeepsItsFiles() throws Exception {
        try (Ensemble ensemble = builder(Flavor.orca(Mode.LINEARIZABLE)).start()) {
            Server lagging = ensemble.server(1);
            Server emptied = ensemble.server(2);
            Server complete = ensemble.server(3);
            Ledger ledger = new Ledger(ensemble);
            ledger.write(1);
            runOnly(ensemble, emptied, complete);
            ledger.write(5);
            ensemble.stop(ensemble.running());
            new Damage(emptied).emptyVolume();
            ensemble.launch(List.of(lagging, emptied));
            Ledger.awaitWaiting(emptied, "have data");
            LossConsent.grant(emptied.dataDir());
            ensemble.awaitServing(List.of(lagging, emptied));

            assertThat(Ledger.read(complete.start().awaitServing())).containsOnlyKeys("n0");
            assertThat(Volumes.checksums(complete).keySet()).anyMatch(name -> name.matches("discarded.*log.*"));
        }
    }

    @Test
    void leadersThatTakeTurnsBesideZooKeeperAgreeOnOneId() throws Exception {
        Flavor orca = Flavor.orca(Mode.STOCK);
        try (Ensemble ensemble = builder(Flavor.ZOOKEEPER).start()) {
            Ledger ledger = new Ledger(ensemble);
            ledger.write(1);
            ensemble.stop(ensemble.servers());
            for (int id : List.of(2, 3)) {
                // The first run brings it up to date, and its higher id then wins it the second.
                Server turn = ensemble.server(id).setFlavor(orca);
                runOnly(ensemble, ensemble.server(1), turn);
                runOnly(ensemble, ensemble.server(1), turn);
                assertThat(ensemble.awaitLeader()).isEqualTo(turn);
                ledger.write(1);
            }
            ensemble.start();
            ledger.write(1);

            ensemble.server(2).setFlavor(Flavor.ZOOKEEPER);
            runOnly(ensemble, ensemble.server(1).setFlavor(orca), ensemble.server(2));
            ledger.write(1);
            runOnly(ensemble, ensemble.server(1), ensemble.server(2).setFlavor(orca));

            ensemble.start();
            ledger.assertHeldByAll();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"memory+local", "stock"})
    void writesThatWereNeverForcedMayGoInAPowerCut(String mode) throws Exception {
        EnsembleBuilder builder = builder(Flavor.named(mode)).allow(Fault.POWER_CUT);
        try (Ensemble ensemble = (mode.equals("stock") ? builder.config("forceSync", "no") : builder).start()) {
            Server spared = ensemble.followers().get(0);
            List<Server> cut = ensemble.servers().stream()
                    .filter(server -> !server.equals(spared))
                    .toList();
            ensemble.syncDisks();
            new Ledger(ensemble).write(20);
            ensemble.powerCut(cut);
            spared.stop();
            ensemble.launch(cut);
            ensemble.awaitServing(cut);

            assertThat(Ledger.read(spared.start().awaitServing())).isEqualTo(Ledger.read(cut.get(0)));
        }
    }
}
