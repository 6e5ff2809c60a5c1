package dev.orca.compat;

import static dev.orca.compat.Nodes.bytes;
import static dev.orca.compat.Nodes.create;
import static dev.orca.compat.Nodes.dump;
import static dev.orca.compat.Nodes.latest;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.cad.Mode;
import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.EnsembleBuilder;
import dev.orca.ensemble.Server;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.server.admin.Commands;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class AdminServerTest {
    private static final String ROOT_LOGIN = "root:for-this-test";

    private final HttpClient http = HttpClient.newHttpClient();
    private final Map<Server, Integer> ports = new HashMap<>();
    private final Sessions sessions = new Sessions();

    static List<Lineup> lineups() {
        return Lineup.orcaByDefault(Lineup.of(Mode.SAUCR));
    }

    @ParameterizedTest(allowZeroInvocations = true)
    @MethodSource("lineups")
    void answersEveryCommandAndRestoresASnapshotHereAndInANewEnsemble(Lineup lineup) throws Exception {
        byte[] snapshot;
        Map<String, String> saved;
        try (sessions;
                Rig rig = new Rig("admin", lineup, this::withAdminServer)) {
            ZooKeeper root = guardRoot(rig.server(1));
            create(root, "/app");
            create(root, "/app/kept");
            for (Server server : rig.ensemble.servers()) {
                answersEveryCommand(server);
            }
            saved = dump(root, "/app");
            byte[] first = get(rig.server(1), "snapshot").body();
            root.delete("/app/kept", -1);
            create(root, "/app/later");

            HttpResponse<byte[]> cut = restore(rig.server(3), Arrays.copyOf(first, first.length / 2));
            assertThat(cut.statusCode()).isEqualTo(500);
            assertThat(new String(cut.body(), UTF_8)).contains("the backup is cut short");
            assertThat(latest(root, "/app/later")).isEqualTo("/app/later");

            rig.server(2).stop();
            restoreOnEach(rig, first);
            rig.ensemble.start();
            assertEachHas(rig, saved);

            // Its zxid is two epochs ahead of a new ensemble's.
            create(asRoot(rig.server(3)), "/app/second-epoch");
            saved = dump(asRoot(rig.server(3)), "/app");
            snapshot = get(rig.server(3), "snapshot").body();
        }

        try (sessions;
                Rig seeded = new Rig("admin-seeded", lineup, this::withAdminServer)) {
            guardRoot(seeded.server(1));
            restoreOnEach(seeded, snapshot);
            assertEachHas(seeded, saved);

            seeded.ensemble.kill(seeded.ensemble.servers());
            seeded.ensemble.start();
            assertEachHas(seeded, saved);
            ZooKeeper root = asRoot(seeded.server(2));
            assertThat(root.setData("/app", null, -1).getMzxid())
                    .isGreaterThan(root.exists("/app/second-epoch", false).getMzxid());
        }
    }

    @Test
    void aStandaloneServerRestoresASnapshotAndKeepsItThroughAKill() throws Exception {
        EnsembleBuilder builder = Rig.builder(Rig.emptyFolder("admin-standalone"))
                .voters(1)
                .mode(Mode.LINEARIZABLE)
                .config("standaloneEnabled", true);
        withAdminServer(builder);
        try (Ensemble ensemble = builder.start();
                sessions) {
            Server server = ensemble.server(1);
            ZooKeeper root = guardRoot(server);
            create(root, "/app");
            create(root, "/app/kept");
            answersEveryCommand(server);
            Map<String, String> saved = dump(root, "/app");
            byte[] snapshot = get(server, "snapshot").body();
            create(root, "/app/later");

            assertThat(restore(server, snapshot).statusCode()).isEqualTo(200);

            assertThat(dump(asRoot(server), "/app")).isEqualTo(saved);
            server.kill();
            assertThat(dump(asRoot(server.start().awaitServing()), "/app")).isEqualTo(saved);
        }
    }

    private void withAdminServer(EnsembleBuilder builder) {
        builder.config("admin.enableServer", true)
                .config("admin.rateLimiterIntervalInMS", 1000)
                .eachServer(server -> {
                    ports.put(server, ExtraPort.reserve());
                    server.setConfig("admin.serverPort", ports.get(server));
                });
    }

    private void answersEveryCommand(Server server) throws Exception {
        for (String command : Commands.getPrimaryNames()) {
            if (!List.of("restore", "snapshot", "set_trace_mask", "shed_connections")
                    .contains(command)) {
                assertThat(new String(get(server, command).body(), UTF_8))
                        .as("%s on %s", command, server)
                        .containsPattern("\"error\" : (null|\"server is not initialized\")");
            }
        }
        assertThat(new String(get(server, "monitor").body(), UTF_8)).contains("\"orca_mode\"", "\"znode_count\"");
    }

    private void restoreOnEach(Rig rig, byte[] snapshot) throws Exception {
        sessions.close();
        Server leader = rig.ensemble.awaitLeader();
        for (Server follower : rig.ensemble.followers()) {
            HttpResponse<byte[]> answer = restore(follower, snapshot);
            assertThat(answer.statusCode()).isEqualTo(409);
            assertThat(new String(answer.body(), UTF_8))
                    .contains("the leader, server " + leader.id() + " at 127.0.0.1");
        }
        // ZooKeeper's procedure moves the files away first.
        Path aside = Files.createTempDirectory(rig.ensemble.folder(), "aside");
        try (Stream<Path> files = Files.list(leader.dataDir().resolve("version-2"))) {
            for (Path file : files.toList()) {
                Files.move(file, aside.resolve(file.getFileName()));
            }
        }
        HttpResponse<byte[]> answer = restore(leader, snapshot);
        assertThat(answer.statusCode()).isEqualTo(200);
        assertThat(new String(answer.body(), UTF_8)).contains("last_zxid");
        rig.ensemble.awaitServing();
    }

    private void assertEachHas(Rig rig, Map<String, String> nodes) throws Exception {
        for (Server server : rig.ensemble.servers()) {
            assertThat(dump(asRoot(server), "/app")).as("%s", server).isEqualTo(nodes);
            assertThat(server.metric("zk_digest_mismatches_count")).isZero();
        }
    }

    /** Snapshot and restore ask for all permissions on the root. */
    private ZooKeeper guardRoot(Server server) throws Exception {
        ZooKeeper root = asRoot(server);
        root.setACL("/", ZooDefs.Ids.CREATOR_ALL_ACL, -1);
        return root;
    }

    private ZooKeeper asRoot(Server server) throws IOException {
        ZooKeeper session = sessions.on(server);
        session.addAuthInfo("digest", bytes(ROOT_LOGIN));
        return session;
    }

    private HttpResponse<byte[]> get(Server server, String command) throws Exception {
        HttpResponse<byte[]> answer =
                http.send(request(server, command).build(), HttpResponse.BodyHandlers.ofByteArray());
        assertThat(answer.statusCode()).as("%s on %s", command, server).isEqualTo(200);
        return answer;
    }

    private HttpResponse<byte[]> restore(Server server, byte[] snapshot) throws Exception {
        HttpRequest post = request(server, "restore")
                .header("Content-Type", "application/octet-stream")
                .POST(HttpRequest.BodyPublishers.ofByteArray(snapshot))
                .build();
        return http.send(post, HttpResponse.BodyHandlers.ofByteArray());
    }

    private HttpRequest.Builder request(Server server, String command) {
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + ports.get(server) + "/commands/" + command))
                .version(HttpClient.Version.HTTP_1_1)
                .timeout(Rig.LIMIT)
                .header("Authorization", "digest " + ROOT_LOGIN);
    }
}
