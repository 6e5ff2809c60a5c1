package dev.orca.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.zookeeper.CreateMode.EPHEMERAL;
import static org.apache.zookeeper.CreateMode.PERSISTENT;
import static org.apache.zookeeper.ZooDefs.Ids.OPEN_ACL_UNSAFE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.orca.cad.Mode;
import dev.orca.ensemble.Damage;
import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.Server;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.zookeeper.ZooKeeper;
import org.junit.jupiter.api.Test;

class RecoverCommandTest {
    private static final Duration TIMEOUT = Duration.ofMinutes(2);

    @Test
    void oneConsentResumesAnEnsembleWithNoIntactServer() throws Exception {
        try (Ensemble ensemble = Ensemble.builder().mode(Mode.SAUCR).start()) {
            Server local = ensemble.server(1);
            Path config = local.configFile();
            ZooKeeper holder = ensemble.connect(Duration.ofSeconds(40), event -> {});
            holder.create("/kept", new byte[0], OPEN_ACL_UNSAFE, PERSISTENT);
            holder.create("/lock", new byte[0], OPEN_ACL_UNSAFE, EPHEMERAL);
            assertThat(Orca.run("recover", "--accept-loss", "--yes", config).assertExit(1))
                    .contains("nothing was changed: the ensemble is serving");

            // A torn marker leaves a server recovering, as a power cut under load does, and needs no luck.
            ensemble.stop(ensemble.servers());
            Orca.run("recover", "--accept-loss", "--yes", local.dataDir()).assertExit(1);
            for (Server server : ensemble.servers()) {
                Files.writeString(server.dataDir().resolve("orca/marker"), "torn");
            }
            assertThat(Orca.run("recover", local.dataDir()).assertExit(1)).contains("unreadable", "--accept-loss");
            ensemble.launch(ensemble.servers());
            await().atMost(TIMEOUT)
                    .until(() -> ensemble.servers().stream()
                            .allMatch(server -> server.mntr().containsKey("zk_orca_waiting")));

            assertThat(Orca.run("status", "--config", config).assertExit(1)).contains("recovering", "orca recover");
            assertThat(answering("no\n", config).assertExit(1)).contains("Type yes", "nothing was changed");
            assertThat(answering("", config).assertExit(1)).contains("--yes");
            assertThat(local.dataDir().resolve("orca/accept-loss")).doesNotExist();

            assertThat(answering("yes\n", config).assertExit(0)).contains("The ensemble is serving.");
            ZooKeeper reader = local.connect();
            assertThat(reader.exists("/kept", false)).isNotNull();
            await().atMost(TIMEOUT).until(() -> holder.getState() == ZooKeeper.States.CLOSED);
            assertThat(reader.exists("/lock", false)).isNull();
            assertThat(local.dataDir().resolve("orca/accept-loss")).doesNotExist();
            reader.close();
        }
    }

    @Test
    void theSurvivorsDataWinsOnceTheOthersDiscardTheirs() throws Exception {
        try (Ensemble ensemble = Ensemble.builder().mode(Mode.STOCK).start()) {
            Server survivor = ensemble.server(1);
            List<Server> others = List.of(ensemble.server(2), ensemble.server(3));
            create(survivor, "/old");
            ensemble.stop(ensemble.servers());
            others.forEach(server -> new Damage(server).emptyVolume());
            ensemble.launch(others);
            ensemble.awaitServing(others);
            create(others.get(0), "/new");
            survivor.start();
            await().atMost(TIMEOUT).until(() -> survivor.mntr().containsKey("zk_orca_waiting"));

            assertThat(Orca.run("recover", survivor.configFile()).assertExit(1))
                    .contains("another ensemble", "--accept-loss", "--discard");
            assertThat(Orca.run("check", survivor.dataDir()).assertExit(1)).contains("ensemble: ", "fenced: ");
            assertThat(Orca.run("recover", "--discard", "--yes", others.get(0).configFile())
                            .assertExit(1))
                    .contains("nothing was changed");

            ensemble.stop(others);
            others.forEach(server ->
                    Orca.run("recover", "--discard", "--yes", server.dataDir()).assertExit(0));
            ensemble.start();

            for (Server server : ensemble.servers()) {
                ZooKeeper reader = server.connect();
                assertThat(reader.getChildren("/", false)).containsOnly("zookeeper", "old");
                reader.close();
            }
        }
    }

    private static void create(Server server, String path) throws Exception {
        ZooKeeper writer = server.connect();
        writer.create(path, new byte[0], OPEN_ACL_UNSAFE, PERSISTENT);
        writer.close();
    }

    private static Orca answering(String typed, Path config) {
        InputStream real = System.in;
        System.setIn(new ByteArrayInputStream(typed.getBytes(UTF_8)));
        try {
            return Orca.run("recover", "--accept-loss", config);
        } finally {
            System.setIn(real);
        }
    }
}
