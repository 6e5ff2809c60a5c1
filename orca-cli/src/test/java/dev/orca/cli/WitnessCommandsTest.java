package dev.orca.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.orca.cad.Mode;
import dev.orca.ensemble.Damage;
import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.EnsembleBuilder;
import dev.orca.ensemble.Flavor;
import dev.orca.ensemble.Server;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands and the runbook, on two data voters and a witness. */
class WitnessCommandsTest {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private static EnsembleBuilder twoSites() {
        return Ensemble.builder().mode(Mode.LINEARIZABLE).voters(2).witnesses(1).timeout(PATIENCE);
    }

    @Test
    void eachCommandKnowsAWitness(@TempDir Path folder) throws Exception {
        try (Ensemble ensemble = twoSites().start()) {
            Server witness = ensemble.server(3);
            String local = "--config=" + ensemble.server(1).configFile();
            Path backup = folder.resolve("backup");
            try (Writer writer = new Writer(ensemble.connect())) {
                writer.assertKeptOn(ensemble.server(2));
                assertStatus(local);
                Orca.run("status", "--ready", witness.address()).assertExit(0);
                assertThat(Orca.run("status", local, "--safe-to-stop", 1).assertExit(0))
                        .contains("reserve lasts");
                assertThat(Orca.run("status", local, "--safe-to-stop", 3).assertExit(0))
                        .doesNotContain("reserve");
                assertThat(Orca.run("member", "list", local).assertExit(0))
                        .contains("voter, witness", "1 more may fail");
                assertThat(Orca.run("leader", "--to", 3, local).assertExit(1)).contains("is a witness");
                Orca.run("leader", "--to", ensemble.followers().get(0).id(), local)
                        .assertExit(0);
                Orca.run("top", "--once", "--interval=1", local).assertExit(0);
                assertThat(Orca.run("du", "--server", witness.address()).assertExit(1))
                        .contains("a witness takes no clients");
                Orca.run("backup", backup, local).assertExit(0);
            }
            assertThat(Orca.run("restore", backup, "--yes", local).assertExit(0))
                    .contains("Restored.")
                    .doesNotContain("when they return");
            assertThat(Orca.run("restore", backup, "--into", witness.configFile())
                            .assertExit(1))
                    .contains("holds no tree");

            ensemble.awaitServing();
            ensemble.server(2).stop();
            await().atMost(PATIENCE)
                    .until(() -> Orca.run("status", local).output().contains("every write needs a witness"));
            Orca.run("status", local, "--safe-to-stop", 3).assertExit(1);
            assertThat(Orca.run("restore", backup, "--yes", local).assertExit(1))
                    .contains("nothing was changed");

            witness.stop();
            assertThat(Orca.run("check", witness.dataDir()).assertExit(0)).contains("witness: ", "whole: no damage");
            assertThat(Orca.run("check", ensemble.server(1).configFile(), witness.configFile())
                            .assertExit(0))
                    .contains("2 data voters and 1 witness [3]")
                    .containsOnlyOnce("role:");
        }
    }

    private static void assertStatus(String servers) throws IOException {
        String table = Orca.run("status", servers).assertExit(0);
        System.out.println(table);
        assertThat(table).containsPattern("3 +witness").contains("fed, reserve", "The floor is 0x");
        JsonNode witness = new ObjectMapper()
                .readTree(Orca.run("status", servers, "--json").assertExit(0))
                .get("servers")
                .get(2);
        assertThat(witness.get("role").asText()).isEqualTo("witness");
        assertThat(witness.get("reserveLimitBytes").asLong()).isEqualTo(1L << 30);
    }

    @Test
    void aWitnessIsAddedToTwoServers() throws Exception {
        try (Ensemble ensemble = twoSites().witnesses(0).spares(1).start();
                Writer writer = new Writer(ensemble.connect())) {
            Server witness = ensemble.server(3).setWitness(true).start();
            String local = "--config=" + ensemble.server(1).configFile();

            assertThat(Orca.run("member", "add", witness.voterSpec(), local, "--wait=60")
                            .assertExit(0))
                    .containsSubsequence("3 is an observer", "3 has caught up", "3 is a voter", "1 more may fail");

            ensemble.server(2).kill();
            ensemble.awaitServing();
            writer.assertKeptOn(ensemble.server(1));
        }
    }

    @Test
    void aWitnessBecomesADataVoterAndAllGoBackToZooKeeper() throws Exception {
        try (Ensemble ensemble = twoSites().mode(Mode.STOCK).start();
                Writer writer = new Writer(ensemble.connect())) {
            Server third = ensemble.server(3);
            third.stop();
            new Damage(third).emptyVolume();
            third.setWitness(false).start().awaitServing();
            writer.assertKeptOn(third);
            await().atMost(PATIENCE)
                    .until(() -> ensemble.servers().stream()
                            .noneMatch(server -> server.mntr().containsKey("zk_orca_witnesses")));

            for (Server server : ensemble.servers()) {
                server.setFlavor(Flavor.ZOOKEEPER).restart();
                ensemble.awaitServing();
            }
            writer.assertKeptOn(third);
        }
    }
}
