package dev.orca.system.storage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.cad.Mode;
import dev.orca.ensemble.Damage;
import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.EnsembleBuilder;
import dev.orca.ensemble.Flavor;
import dev.orca.ensemble.Server;
import dev.orca.server.recovery.LossConsent;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One server holds writes that the others have lost, and must not give them up unasked. */
class LastCopyTest {
    private static EnsembleBuilder builder(Mode mode) {
        return Ensemble.builder().mode(mode).timeout(Ledger.PATIENCE);
    }

    @Test
    void theSurvivorOfTwoEmptiedVolumesStaysOutOfTheirNewEnsemble() throws Exception {
        try (Ensemble ensemble = builder(Mode.STOCK).start()) {
            Server survivor = ensemble.server(3);
            List<Server> others = List.of(ensemble.server(1), ensemble.server(2));
            new Ledger(ensemble).write(20);
            ensemble.stop(ensemble.servers());
            others.forEach(server -> new Damage(server).emptyVolume());
            ensemble.launch(others);
            ensemble.awaitServing(others);
            Ledger fresh = new Ledger(ensemble);
            fresh.write(2);
            Map<String, Long> before = Volumes.checksums(survivor);

            assertThat(Ledger.awaitRefusal(survivor.start()))
                    .contains("another ensemble", "--accept-loss", "--discard");
            assertThat(Volumes.checksums(survivor)).isEqualTo(before);

            LossConsent.grant(survivor.dataDir());
            fresh.assertHeldByAll();
            assertThat(Volumes.checksums(survivor).keySet()).anyMatch(name -> name.matches("discarded.*log.*"));
        }
    }

    @Test
    void aRolledBackVolumeAndALaggingServerDoNotOverwriteTheCompleteOne(@TempDir Path backup) throws Exception {
        try (Ensemble ensemble = builder(Mode.LINEARIZABLE).start()) {
            Server complete = rollBackBesideALaggingServer(ensemble, backup);
            List<Server> others = List.of(ensemble.server(1), ensemble.server(2));
            ensemble.launch(others);
            ensemble.awaitServing(others);
            // The same epoch again, and further than before: the complete server's last zxid is in this log too.
            for (int session = 0; session < 20; session++) {
                Ledger.read(others.get(0));
            }
            Map<String, Long> before = Volumes.checksums(complete);

            assertThat(Ledger.awaitRefusal(complete.start())).contains("durable", "--accept-loss", "--discard");
            assertThat(Volumes.checksums(complete)).isEqualTo(before);
        }
    }

    @Test
    void norDoTheyUnderAZooKeeperLeader(@TempDir Path backup) throws Exception {
        try (Ensemble ensemble = builder(Mode.STOCK).start()) {
            Server complete = rollBackBesideALaggingServer(ensemble, backup);
            List<Server> others = List.of(ensemble.server(1), ensemble.server(2));
            others.forEach(server -> server.setFlavor(Flavor.ZOOKEEPER));
            ensemble.launch(others);
            ensemble.awaitServing(others);
            Map<String, Long> before = Volumes.checksums(complete);

            assertThat(Ledger.awaitRefusal(complete.start())).contains("durable");

            // In a later epoch the leader sends a snapshot, which shows nothing of what it lacks.
            ensemble.stop(ensemble.servers());
            ensemble.launch(others);
            ensemble.awaitServing(others);
            assertThat(Ledger.awaitRefusal(complete.start())).contains("durable");
            assertThat(Volumes.checksums(complete)).isEqualTo(before);
        }
    }

    /** Leaves all three stopped, and returns the only one that has the writes of the second epoch. */
    private static Server rollBackBesideALaggingServer(Ensemble ensemble, Path backup) throws Exception {
        Ledger ledger = new Ledger(ensemble);
        ledger.write(2);
        ensemble.stop(ensemble.servers());
        Volumes.copy(ensemble.server(1), backup);
        List<Server> holders = List.of(ensemble.server(1), ensemble.server(3));
        ensemble.launch(holders);
        ensemble.awaitServing(holders);
        ledger.write(20);
        ensemble.stop(holders);
        Volumes.putBack(backup, ensemble.server(1));
        return ensemble.server(3);
    }

    @Test
    void withoutTheirSideFilesServersDoNotCountAsIntact() throws Exception {
        try (Ensemble ensemble = builder(Mode.LINEARIZABLE).start()) {
            new Ledger(ensemble).write(2);
            ensemble.kill(ensemble.servers());
            for (Server server : ensemble.servers()) {
                FileUtils.deleteDirectory(server.dataDir().resolve("orca").toFile());
            }

            ensemble.launch(ensemble.servers());

            assertThat(Ledger.awaitRefusal(ensemble.server(1))).contains("Waiting for intact servers");
        }
    }
}
