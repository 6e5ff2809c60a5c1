package dev.orca.system.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.orca.cad.Mode;
import dev.orca.ensemble.Damage;
import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.Flavor;
import dev.orca.ensemble.Role;
import dev.orca.ensemble.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What may happen to a witness's folder, and who may open it. */
class WitnessFolderTest {
    private TwoSites sites;
    private Server witness;

    @BeforeEach
    void start() {
        sites = new TwoSites(Ensemble.builder().mode(Mode.LINEARIZABLE).separateLogDir());
        witness = sites.witness;
    }

    @AfterEach
    void stop() {
        sites.close();
    }

    @Test
    void aFolderOfTheOtherKindIsRefusedAndLeftAsItIs() throws Exception {
        sites.ledger.write(3);
        Server voter = sites.ensemble.server(1);
        sites.ensemble.stop(sites.ensemble.servers());

        assertRefusesUnchanged(voter.setWitness(true), "belongs to a tree");
        assertRefusesUnchanged(witness.setWitness(false), "is a witness's folder");
        witness.setFlavor(Flavor.ZOOKEEPER).start();
        assertThat(witness.awaitExit()).isNotZero();

        voter.setWitness(false);
        witness.setFlavor(voter.flavor()).setWitness(true);
        sites.ensemble.start();
        sites.ledger.assertHeldByAll();
    }

    private static void assertRefusesUnchanged(Server server, String reason) throws IOException {
        Map<Path, Long> before = checksums(server);
        assertThat(server.start().awaitExit()).isNotZero();
        assertThat(server.log()).contains(reason);
        assertThat(checksums(server)).isEqualTo(before);
    }

    private static Map<Path, Long> checksums(Server server) throws IOException {
        Map<Path, Long> sums = new TreeMap<>();
        try (Stream<Path> paths = Files.walk(server.dataDir().getParent())) {
            for (Path path : paths.toList()) {
                sums.put(path, Files.isDirectory(path) ? 0 : FileUtils.checksumCRC32(path.toFile()));
            }
        }
        return sums;
    }

    @Test
    void anEmptiedWitnessElectsNobodyUntilItIsRefilled() throws Exception {
        Server behind = sites.leaveWritesWithTheWitness();
        witness.kill();
        new Damage(witness).emptyVolume();

        assertWaitsForTheOtherSite(behind);
    }

    @Test
    void aDamagedWitnessElectsNobodyUntilItIsRefilled() throws Exception {
        Server behind = sites.leaveWritesWithTheWitness();
        witness.kill();
        Damage damage = new Damage(witness);
        List<Damage.LogRecord> records = damage.records();
        damage.flip(records.get(records.size() - 5), 50);

        assertWaitsForTheOtherSite(behind);
    }

    private void assertWaitsForTheOtherSite(Server behind) throws Exception {
        sites.ensemble.launch(List.of(behind, witness));
        Ledger.awaitElection(behind);
        assertThat(Ledger.awaitRefusal(witness)).isNotEmpty();
        await().during(Duration.ofSeconds(2)).atMost(Ledger.PATIENCE).until(() -> behind.role() == Role.LOOKING);

        sites.ensemble.start();
        sites.ledger.assertHeldByAll();
        sites.assertBorrows();
    }
}
