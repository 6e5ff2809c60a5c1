package dev.orca.system;

import static dev.orca.system.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.cad.Mode;
import dev.orca.compat.ExtraPort;
import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.Flavor;
import dev.orca.ensemble.Server;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Learners that do not keep the leader's promise themselves: ZooKeeper's, and Orca's without a mode. */
class ForeignLearnersTest {
    private static Cluster cluster;
    private static Ensemble ensemble;
    private static Server leader;
    private static Server master;
    private static int masterPort;

    /** All share one host, so the port is what picks an observer's master. */
    @BeforeAll
    static void start() throws IOException {
        masterPort = ExtraPort.reserve();
        cluster = new Cluster("foreign", Flavor.orca(Mode.CAD), builder -> builder.observers(1));
        ensemble = cluster.ensemble;
        leader = cluster.heal();
        master = ensemble.followers().get(0);
        master.setConfig("observerMasterPort", masterPort).restart();
    }

    @AfterAll
    static void close() {
        cluster.close();
    }

    @AfterEach
    void releaseDisks() {
        cluster.releaseDisks();
    }

    @ParameterizedTest
    @ValueSource(strings = {"stock", "stock behind a master", "zookeeper", "zookeeper behind a master"})
    void anObserverShowsOnlyWhatIsDurableAndAnswersSyncsAmongWrites(String kind) {
        Server observer = ensemble.observers().get(0).setFlavor(Flavor.named(kind.split(" ")[0]));
        observer.removeConfig("observerMasterPort");
        if (kind.endsWith("master")) {
            observer.setConfig("observerMasterPort", masterPort);
        }
        observer.restart();
        String path = cluster.newPath();
        Client reader = cluster.newClient(observer);
        reader.create(path, "durable").ok();
        reader.sync().ok();
        Client writer = cluster.on(leader);

        cluster.slowDisks(ensemble.voters(), Duration.ofDays(1));
        Reply change = reader.watch(path);
        writer.set(path, "in memory").ok();
        Reply.assertHeld(List.of(change));
        assertThat(reader.get(path).await()).isEqualTo("durable");
        cluster.releaseDisks();
        change.ok();
        assertThat(reader.get(path).await()).isEqualTo("in memory");

        assertSyncsAndWritesAreAnswered(observer);
    }

    /** To the leader, the master and its observers are one server. */
    @Test
    void aSessionThatMovesFromAnObserverToItsMasterWritesNoMoreThroughTheObserver() throws IOException {
        Server observer = ensemble.observers().get(0).setFlavor(Flavor.orca(Mode.CAD));
        observer.setConfig("observerMasterPort", masterPort).restart();
        String path = cluster.newPath();
        Client old = cluster.newClient(observer);
        old.create(path, "before").ok();
        cluster.resume(old, master);

        assertThat(old.set(path, "from the old connection").await()).isEqualTo(Reply.CONNECTION_LOSS);
        assertThat(cluster.on(leader).get(path).await()).isEqualTo("before");
    }

    @Test
    void aZooKeeperFollowerAnswersSyncsAmongWrites() {
        Server follower = ensemble.followers().stream()
                .filter(server -> server != master)
                .findFirst()
                .orElseThrow();
        follower.setFlavor(Flavor.ZOOKEEPER).restart();
        try {
            assertSyncsAndWritesAreAnswered(follower);
        } finally {
            follower.kill();
            follower.setFlavor(Flavor.orca(Mode.CAD)).start().awaitServing();
            eventually().until(() -> "cad".equals(leader.mntr().get("zk_orca_mode")));
        }
    }

    private static void assertSyncsAndWritesAreAnswered(Server server) {
        String path = cluster.newPath();
        List<Client> clients = List.of(cluster.newClient(server), cluster.newClient(server), cluster.newClient(server));
        clients.get(0).create(path, "").ok();
        for (int round = 0; round < 20; round++) {
            List<Reply> replies = new ArrayList<>();
            for (int i = 0; i < 10; i++) {
                replies.add(clients.get(i % 3).set(path, "x"));
                replies.add(clients.get((i + round) % 3).sync());
            }
            replies.forEach(Reply::ok);
        }
    }
}
