package dev.orca.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.orca.cad.Mode;
import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.SelfSignedKey;
import dev.orca.ensemble.Server;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StatusCommandTest {
    private static final Duration TIMEOUT = Duration.ofMinutes(2);

    @Test
    void probesFollowAnEnsembleAsItLosesServers(@TempDir Path dir) throws Exception {
        try (Ensemble ensemble = Ensemble.builder().mode(Mode.CAD).start()) {
            ensemble.awaitMode(Mode.CAD);
            String all = ensemble.connectString();
            Server leader = ensemble.awaitLeader();
            List<Server> followers = ensemble.followers();

            JsonNode json = new ObjectMapper()
                    .readTree(Orca.run("status", "--json", "--config", leader.configFile())
                            .assertExit(0));
            assertThat(json.findValuesAsText("mode")).containsExactly("cad", "cad", "cad");
            assertThat(json.findValuesAsText("role")).containsExactlyInAnyOrder("leader", "follower", "follower");
            Orca.run("status", all, "--safe-to-stop", leader.id()).assertExit(0);

            Path loopbackOnly = Files.writeString(
                    dir.resolve("zoo.cfg"),
                    Files.readString(leader.configFile()).replaceAll(";.*", ";" + leader.address()));
            assertThat(Orca.run("status", "--config", loopbackOnly, "--ready").assertExit(1))
                    .contains("server " + leader.id() + " answers here");

            followers.get(0).pause();
            assertThat(Orca.run("status", all, "--timeout", 1).assertExit(1))
                    .containsPattern(followers.get(0).address() + " +- +down");
            followers.get(0).kill();
            assertThat(Orca.run("status", all, "--safe-to-stop", leader.address())
                            .assertExit(1))
                    .contains("1 of 3 voters");
            Orca.run("status", all, "--safe-to-stop", followers.get(0).address())
                    .assertExit(0);

            leader.kill();
            String survivor = followers.get(1).address();
            await().atMost(TIMEOUT)
                    .until(() -> Orca.run("status", survivor, "--ready").exitCode() == 1);
            Orca.run("status", survivor, "--alive").assertExit(0);
            Orca.run("status", leader.address(), "--alive").assertExit(1);
        }
    }

    @Test
    void worksOverTlsAndSaysWhatToWhitelist(@TempDir Path dir) throws Exception {
        Path store = SelfSignedKey.write(dir.resolve("store.p12"), "secret");
        int securePort;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            securePort = free.getLocalPort();
        }
        try (Ensemble ensemble = Ensemble.builder()
                .voters(1)
                .config("4lw.commands.whitelist", "ruok")
                .config("enforce.auth.enabled", true)
                .config("enforce.auth.schemes", "digest")
                .config("secureClientPort", securePort)
                .config("secureClientPortAddress", "127.0.0.1")
                .config("serverCnxnFactory", "org.apache.zookeeper.server.NettyServerCnxnFactory")
                .config("ssl.keyStore.location", store)
                .config("ssl.keyStore.password", "secret")
                .config("ssl.trustStore.location", store)
                .config("ssl.trustStore.password", "secret")
                .start()) {
            Path config = ensemble.server(1).configFile();
            Path client = Files.writeString(
                    dir.resolve("client.properties"), Files.readString(config).replace("\nssl.", "\nzookeeper.ssl."));

            assertThat(Orca.run("status", "--tls", "--config", config, "--timeout", 60)
                            .assertExit(0))
                    .containsPattern(securePort + " +- +leader")
                    .contains("add mntr to 4lw.commands.whitelist");
            Orca.run("status", securePort, "--tls", "--client-config", client, "--ready", "--timeout", 60)
                    .assertExit(0);
            assertThat(Orca.run("status", securePort, "--timeout", 1).assertExit(1))
                    .contains("--tls");
            Orca.run("backup", dir.resolve("backup"), "--tls", "--config", config, "--timeout", 60)
                    .assertExit(0);
            assertThat(Orca.run("du", "--server", securePort, "--tls", "--client-config", client, "--timeout", 60)
                            .assertExit(1))
                    .contains("only authenticated clients");
            // Without the trust store, the server's certificate is a stranger's.
            Orca.run("status", securePort, "--tls").assertExit(1);
        }
    }
}
