package dev.orca.compat;

import static dev.orca.compat.Rig.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.Role;
import dev.orca.ensemble.Server;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A server starts before the name service knows it. */
class LateNameTest {
    /** With the JVM's usual memory of failed look-ups. */
    @Test
    void aMemberWaitsWithItsClientPortOpenAndThenJoinsAndLeads() throws Exception {
        try (Ensemble ensemble = Rig.builder(Rig.emptyFolder("late-name"))
                        .reconfigurable()
                        .eachServer(server -> Hosts.useIn(server.editConfig(Hosts::named)))
                        .build();
                Sessions sessions = new Sessions()) {
            Server late = ensemble.server(3);
            Server other = ensemble.server(2);
            for (Server server : List.of(other, late)) {
                Files.createFile(server.dataDir().resolve("initialize"));
                Hosts.add(server, "zk1 zk2", "127.0.0.1");
                server.start();
            }

            awaitWait(late, "server.3", "zk3");
            // Kubernetes publishes a pod's name once its probe passes.
            assertThat(late.command("ruok")).isEqualTo("imok");
            Hosts.add(late, "zk3", "127.0.0.1");
            Hosts.add(other, "zk3", "127.0.0.1");

            ensemble.awaitServing();
            assertThat(late.role()).isEqualTo(Role.LEADER);
            assertThat(Nodes.create(sessions.on(other), "/joined")).isEqualTo("/joined");
        }
    }

    @Test
    void everyOtherPortWaitsForItsName(@TempDir Path folder) throws Exception {
        Path forgetful = Files.writeString(folder.resolve("java.security"), "networkaddress.cache.negative.ttl=0");
        int adminPort = ExtraPort.reserve();
        int metricsPort = ExtraPort.reserve();
        try (Ensemble ensemble = Rig.builder(Rig.emptyFolder("late-names"))
                .voters(1)
                .jvmOptions("-Djava.security.properties=" + forgetful)
                .config("secureClientPort", ExtraPort.reserve())
                .config("secureClientPortAddress", "secure")
                .config(
                        "metricsProvider.className",
                        "org.apache.zookeeper.metrics.prometheus.PrometheusMetricsProvider")
                .config("metricsProvider.httpHost", "metrics")
                .config("metricsProvider.httpPort", metricsPort)
                .config("admin.enableServer", true)
                .config("admin.serverAddress", "admin")
                .config("admin.serverPort", adminPort)
                .build()) {
            Server server = ensemble.server(1).editConfig(text -> text.replace(";127.0.0.1:", ";clients:"));
            Hosts.useIn(server);
            server.start();

            resolveOnceAwaited(server, "secureClientPortAddress", "secure");
            resolveOnceAwaited(server, "server.1", "clients");
            resolveOnceAwaited(server, "metricsProvider.httpHost", "metrics");
            resolveOnceAwaited(server, "admin.serverAddress", "admin");

            server.awaitServing();
            assertThat(get(adminPort, "/commands/ruok")).contains("ruok");
            assertThat(get(metricsPort, "/metrics")).contains("znode_count");
        }
    }

    @Test
    void theCheckBeforeAScriptedStartSaysSoAndLetsTheServerStart(@TempDir Path folder) throws Exception {
        Path hosts = Files.writeString(folder.resolve("hosts"), "127.0.0.1 localhost\n");
        Path file = Files.writeString(
                folder.resolve("zoo.cfg"), "dataDir=" + folder + "\nclientPort=2181\nclientPortAddress=late\n");

        Process check = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Djdk.net.hosts.file=" + hosts,
                        "-cp",
                        System.getProperty("java.class.path"),
                        "dev.orca.server.config.ScriptQuery",
                        "can-start",
                        file.toString())
                .redirectErrorStream(true)
                .start();

        assertThat(new String(check.getInputStream().readAllBytes(), UTF_8))
                .contains("clientPortAddress: \"late\" does not resolve yet");
        assertThat(check.waitFor()).isZero();
    }

    private static void resolveOnceAwaited(Server server, String key, String name) {
        awaitWait(server, key, name);
        Hosts.add(server, name, "127.0.0.1");
    }

    private static void awaitWait(Server server, String key, String name) {
        eventually().until(() -> {
            assertThat(server.failure()).isEmpty();
            return server.log().contains(key + ": this server's name \"" + name + "\" does not resolve");
        });
    }

    private static String get(int port, String path) throws IOException {
        try (InputStream in =
                URI.create("http://127.0.0.1:" + port + path).toURL().openStream()) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }
}
