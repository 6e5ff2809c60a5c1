package dev.orca.compat;

import static dev.orca.compat.Nodes.create;
import static dev.orca.compat.Nodes.dump;
import static dev.orca.compat.Nodes.latest;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.cad.Mode;
import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.EnsembleBuilder;
import dev.orca.ensemble.Flavor;
import dev.orca.ensemble.Server;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.ZooKeeper;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The build copies ZooKeeper 3.8's jars to {@code target/zookeeper-3.8}. */
class ZooKeeper38Test {
    private static final String CLASS_PATH = Path.of("target", "zookeeper-3.8").toAbsolutePath() + File.separator + "*"
            + File.pathSeparator + System.getProperty("java.class.path");

    static List<Lineup> lineups() {
        return Lineup.orcaByDefault(Lineup.of(Mode.LINEARIZABLE));
    }

    @ParameterizedTest(allowZeroInvocations = true)
    @MethodSource("lineups")
    void opensItsFoldersAndServesItsClient(Lineup lineup) throws Exception {
        Path folder = Rig.emptyFolder("from-3.8-" + lineup);
        Map<String, String> data;
        // A main class among the options turns the rest of the command line into its arguments.
        try (Ensemble old = builder(folder)
                        .flavor(Flavor.ZOOKEEPER)
                        .jvmOptions("-cp", CLASS_PATH, OnZooKeeper38.class.getName(), "server")
                        .start();
                ZooKeeper session = old.connect()) {
            assertThat(old.server(1).mntr().get("zk_version")).startsWith("3.8.");
            create(session, "/app");
            for (int i = 0; i < 50; i++) {
                create(session, "/app/n", CreateMode.PERSISTENT_SEQUENTIAL);
            }
            data = dump(session, "/app");
        }

        try (Ensemble ensemble = builder(folder).flavor(lineup.leader()).start();
                Sessions sessions = new Sessions()) {
            ensemble.awaitMode(lineup.mode().orElseThrow());
            for (Server server : ensemble.servers()) {
                assertThat(dump(sessions.on(server), "/app")).isEqualTo(data);
                assertThat(server.metric("zk_orca_repairs")).isZero();
            }
            runOldClient(ensemble.connectString(), folder.resolve("client.log"));
            assertThat(latest(sessions.on(ensemble.server(1)), "/old-client"))
                    .startsWith("3.8.")
                    .endsWith("saw [lock0000000000]");
        }
    }

    private static EnsembleBuilder builder(Path folder) {
        return Rig.builder(folder).separateLogDir().config("snapCount", 20);
    }

    private static void runOldClient(String addresses, Path log) throws Exception {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Process client = new ProcessBuilder(
                        java,
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        CLASS_PATH,
                        OnZooKeeper38.class.getName(),
                        "client",
                        addresses)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            assertThat(client.waitFor(Rig.LIMIT.toSeconds(), TimeUnit.SECONDS)).isTrue();
            assertThat(client.exitValue()).as("see %s", log).isZero();
        } finally {
            client.destroyForcibly();
        }
    }
}
