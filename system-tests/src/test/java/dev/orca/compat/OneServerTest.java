package dev.orca.compat;

import static dev.orca.compat.Nodes.create;
import static dev.orca.compat.Nodes.latest;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.cad.Mode;
import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.Fault;
import dev.orca.ensemble.Server;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import org.apache.zookeeper.server.embedded.ZooKeeperServerEmbedded;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class OneServerTest {
    static List<Lineup> lineups() {
        return Lineup.orcaByDefault(Lineup.CAD);
    }

    @ParameterizedTest(allowZeroInvocations = true)
    @MethodSource("lineups")
    void runsStandaloneOrAsOneVoterOnTheSameDataAndSaysWhichModeIsInForce(Lineup lineup) throws Exception {
        Mode mode = lineup.mode().orElseThrow();
        try (Ensemble ensemble = Rig.builder(Rig.emptyFolder("one-" + lineup))
                        .voters(1)
                        .mode(mode)
                        .config("standaloneEnabled", true)
                        .start();
                Sessions sessions = new Sessions()) {
            Server server = ensemble.server(1);
            assertThat(server.mntr())
                    .containsEntry("zk_server_state", "standalone")
                    .containsEntry("zk_orca_mode", mode.name())
                    .containsEntry("zk_orca_mode_as_configured", "1");
            create(sessions.on(server), "/standalone");

            server.setConfig("standaloneEnabled", false).restart();
            ensemble.awaitMode(mode);
            create(sessions.on(server), "/voter");

            server.setConfig("standaloneEnabled", true).restart();
            create(sessions.on(server), "/standalone-again");

            server.setConfig("standaloneEnabled", false).restart();
            for (String path : List.of("/standalone", "/voter", "/standalone-again")) {
                assertThat(latest(sessions.on(server), path)).isEqualTo(path);
            }
        }
    }

    @Test
    void aStandaloneServerKeepsThePromiseOfItsModeThroughAPowerCutDespiteForceSyncNo() throws Exception {
        try (Ensemble ensemble = Rig.builder(Rig.emptyFolder("standalone-cut"))
                        .voters(1)
                        .mode(Mode.LINEARIZABLE)
                        .config("standaloneEnabled", true)
                        .config("forceSync", "no")
                        .allow(Fault.POWER_CUT)
                        .start();
                Sessions sessions = new Sessions()) {
            Server server = ensemble.server(1);
            create(sessions.on(server), "/acknowledged");

            server.powerCut();
            ensemble.start();

            assertThat(latest(sessions.on(server), "/acknowledged")).isEqualTo("/acknowledged");
        }
    }

    @Test
    void anInitializeFileLetsAnEmptyVoterStartOnce() throws Exception {
        try (Ensemble ensemble = Rig.builder(Rig.emptyFolder("initialize"))
                .voters(1)
                .config("db.autocreate", false)
                .build()) {
            Path permit = Files.createDirectories(ensemble.server(1).dataDir()).resolve("initialize");
            Files.createFile(permit);

            ensemble.start();

            assertThat(permit).doesNotExist();
        }
    }

    @Test
    void anEmbeddedServerIsOrcaToo() throws Exception {
        try (Ensemble ensemble = Rig.builder(Rig.emptyFolder("embedded"))
                        .voters(1)
                        .mode(Mode.CAD)
                        .jvmOptions("-cp", System.getProperty("java.class.path"), Embedding.class.getName())
                        .start();
                Sessions sessions = new Sessions()) {
            assertThat(ensemble.server(1).log()).contains(Embedding.STARTING);
            assertThat(latest(sessions.on(ensemble.server(1)), "/zookeeper/orca/mode"))
                    .isEqualTo("cad");
        }
    }

    /** An application with a server inside. Named among the JVM options, it gets zoo.cfg as its last argument. */
    public static final class Embedding {
        static final String STARTING = "starting the embedded server";

        public static void main(String[] arguments) throws Exception {
            Path file = Path.of(arguments[arguments.length - 1]);
            Properties settings = new Properties();
            settings.load(new StringReader(Files.readString(file)));
            System.out.println(STARTING);
            ZooKeeperServerEmbedded.builder()
                    .baseDir(file.getParent())
                    .configuration(settings)
                    .build()
                    .start();
        }
    }
}
