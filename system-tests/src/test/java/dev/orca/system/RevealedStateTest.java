package dev.orca.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.cad.Mode;
import dev.orca.ensemble.Flavor;
import dev.orca.ensemble.Server;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException.Code;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** In the cad modes, whatever a client has been shown survives a power cut of every server. */
class RevealedStateTest {
    private static final String BEFORE = "old: doomed";

    /** Each way gets a power cut of its own, since the flush for one would save the others. */
    enum Way {
        READ("new: doomed") {
            @Override
            void reveal(Client client, String node) {
                client.set(node, "new").ok();
                assertThat(client.get(node).await()).isEqualTo("new");
            }
        },
        ABSENCE("old: ") {
            @Override
            void reveal(Client client, String node) {
                client.delete(node + "/doomed").ok();
                assertThat(client.exists(node + "/doomed").await()).isEqualTo(Reply.NO_NODE);
            }
        },
        WATCH("new: doomed") {
            @Override
            void reveal(Client client, String node) {
                Reply event = client.watch(node);
                client.set(node, "new");
                assertThat(event.await()).isEqualTo("NodeDataChanged");
            }
        },
        FAILED_CREATE("old: doomed,taken") {
            @Override
            void reveal(Client client, String node) {
                client.create(node + "/taken", "").ok();
                assertThat(client.create(node + "/taken", "").await()).isEqualTo("NODEEXISTS");
            }
        },
        SEQUENCE_NUMBER("old: doomed,ticket0000000001") {
            @Override
            void reveal(Client client, String node) {
                client.create(node + "/ticket", "", CreateMode.PERSISTENT_SEQUENTIAL)
                        .ok();
            }
        },
        SYNC("new: doomed") {
            @Override
            void reveal(Client client, String node) {
                client.set(node, "new").ok();
                client.sync().ok();
            }
        };

        private final String after;

        Way(String after) {
            this.after = after;
        }

        abstract void reveal(Client client, String node);
    }

    private static Cluster cad;

    @BeforeAll
    static void start() throws IOException {
        cad = withoutBackgroundFlush(Mode.CAD);
    }

    @AfterAll
    static void close() {
        cad.close();
    }

    private static Cluster withoutBackgroundFlush(Mode mode) throws IOException {
        return new Cluster("revealed", Flavor.orca(mode), builder -> builder.config("orca.flushIntervalMs", 3_600_000));
    }

    @ParameterizedTest
    @EnumSource
    void survivesInCad(Way way) {
        assertSurvives(cad, way);
    }

    @Test
    void survivesInCadAsync() throws IOException {
        try (Cluster cluster = withoutBackgroundFlush(Mode.CAD_ASYNC)) {
            assertSurvives(cluster, Way.READ);
            assertSurvives(cluster, Way.WATCH);
        }
    }

    /** The disks are slow, so that a reply that merely starts a flush loses the race with the power cut. */
    private static void assertSurvives(Cluster cluster, Way way) {
        Server leader = cluster.heal();
        Server server = way.ordinal() % 2 == 0 ? cluster.ensemble.followers().get(0) : leader;
        Client client = cluster.newClient(server);
        String node = prepare(cluster, client);
        long heldBefore = server.metric("zk_orca_reads_held");
        cluster.slowDisks(cluster.ensemble.servers(), Duration.ofMillis(200));

        way.reveal(client, node);
        if (way == Way.READ || way == Way.ABSENCE) {
            assertThat(server.metric("zk_orca_reads_held")).isGreaterThan(heldBefore);
        }
        cluster.ensemble.powerCut(cluster.ensemble.servers());

        assertThat(state(cluster.newClient(cluster.heal()), node)).isEqualTo(way.after);
    }

    @Test
    void isLostOnUpstreamWithoutForceSync() throws IOException {
        try (Cluster cluster = new Cluster("revealed", Flavor.ZOOKEEPER_NOSYNC, builder -> {})) {
            Client client = cluster.newClient(cluster.heal());
            Map<Way, String> nodes =
                    Arrays.stream(Way.values()).collect(Collectors.toMap(way -> way, way -> prepare(cluster, client)));
            cluster.ensemble.syncDisks();

            nodes.forEach((way, node) -> way.reveal(client, node));
            cluster.ensemble.powerCut(cluster.ensemble.servers());

            Client after = cluster.newClient(cluster.heal());
            nodes.forEach(
                    (way, node) -> assertThat(state(after, node)).as("%s", way).isEqualTo(BEFORE));
        }
    }

    /** The price of the mode. Servers refuse a client whose zxid is ahead of theirs, and nobody writes here. */
    @Test
    void anUnreadWriteCanBeLostAndItsClientHearsOfIt() {
        cad.heal();
        List<Client> clients =
                cad.ensemble.servers().stream().map(cad::newClient).toList();
        String node = prepare(cad, clients.get(0));
        cad.hangDisks();
        for (int round = 0; round < 5; round++) {
            clients.forEach(client -> client.set(node, "lost").ok());
        }

        cad.ensemble.powerCut(cad.ensemble.servers());
        cad.heal();

        for (Client client : clients) {
            assertThat(Client.answerTo(() -> client.get(node))).isEqualTo(Code.SESSIONEXPIRED.name());
        }
        assertThat(cad.on(cad.ensemble.server(1)).get(node).await()).isEqualTo("old");
    }

    private static String prepare(Cluster cluster, Client client) {
        String node = cluster.newPath();
        client.create(node, "old").ok();
        client.create(node + "/doomed", "").ok();
        client.sync().ok();
        return node;
    }

    private static String state(Client client, String node) {
        return client.get(node).await() + ": " + client.children(node).await();
    }
}
