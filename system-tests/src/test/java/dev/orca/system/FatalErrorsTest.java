package dev.orca.system;

import static org.apache.zookeeper.CreateMode.PERSISTENT_SEQUENTIAL;
import static org.apache.zookeeper.ZooDefs.Ids.OPEN_ACL_UNSAFE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orca.cad.Mode;
import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.EnsembleBuilder;
import dev.orca.ensemble.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import javax.net.SocketFactory;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.proto.CreateRequest;
import org.apache.zookeeper.server.quorum.QuorumPeerMain;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A supervisor restarts only a server that exits, and often only one whose code is not zero. */
class FatalErrorsTest {
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aServerWhoseHeapIsFullExits(boolean standalone) throws Exception {
        try (Ensemble ensemble =
                        one(standalone).jvmOptions("-Xms48m", "-Xmx48m").start();
                RawClient client = new RawClient(
                        SocketFactory.getDefault(), ensemble.server(1).clientPort())) {
            CreateRequest create =
                    new CreateRequest("/n", new byte[1_000_000], OPEN_ACL_UNSAFE, PERSISTENT_SEQUENTIAL.toFlag());
            client.startSession(Duration.ofSeconds(30));

            assertThatThrownBy(() -> {
                        for (int megabytes = 0; megabytes < 100; megabytes++) {
                            client.send(OpCode.create, create);
                            client.next();
                        }
                    })
                    .isInstanceOf(IOException.class);

            assertThat(ensemble.server(1).awaitExit()).isNotZero();
        }
    }

    @Test
    void aStandaloneServerThatLosesAThreadExits() throws Exception {
        try (Ensemble ensemble = one(true)
                .jvmOptions("-cp", System.getProperty("java.class.path"), LosesItsSessionTracker.class.getName())
                .start()) {
            Server server = ensemble.server(1);

            Files.createFile(server.configFile().resolveSibling(LosesItsSessionTracker.SIGNAL));

            assertThat(server.awaitExit()).isOne();
        }
    }

    private static EnsembleBuilder one(boolean standalone) {
        return Ensemble.builder()
                .timeout(Duration.ofSeconds(30))
                .voters(1)
                .mode(Mode.STOCK)
                .config("standaloneEnabled", standalone);
    }

    /** Named among the JVM options, it gets zoo.cfg as its last argument. */
    public static final class LosesItsSessionTracker {
        static final String SIGNAL = "now";

        public static void main(String[] arguments) {
            String config = arguments[arguments.length - 1];
            Thread saboteur = new Thread(() -> {
                Cluster.eventually().until(() -> Files.exists(Path.of(config).resolveSibling(SIGNAL)));
                Thread.getAllStackTraces().keySet().stream()
                        .filter(thread -> thread.getName().equals("SessionTracker"))
                        .forEach(Thread::interrupt);
            });
            saboteur.start();
            QuorumPeerMain.main(new String[] {config});
        }
    }
}
