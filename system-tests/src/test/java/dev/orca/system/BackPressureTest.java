package dev.orca.system;

import static dev.orca.system.Cluster.eventually;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.cad.Mode;
import dev.orca.ensemble.Flavor;
import dev.orca.ensemble.Server;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.zookeeper.KeeperException.Code;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A stalled disk or follower slows clients down, and fills no heap. {@link BadClientsTest} has the stalled client. */
class BackPressureTest {
    private static final byte[] HALF_A_MEGABYTE = new byte[1 << 19];
    private static Cluster cluster;

    @BeforeAll
    static void start() throws IOException {
        cluster = new Cluster(
                "back-pressure",
                Flavor.orca(Mode.CAD),
                builder ->
                        builder.config("orca.maxBacklogKb", 1024).jvmOptions("-Xmx96m", "-XX:+ExitOnOutOfMemoryError"));
    }

    @AfterAll
    static void close() {
        cluster.close();
    }

    @AfterEach
    void heal() {
        cluster.heal();
    }

    /** The flood is twice the heap. Its writes are to a missing node, so that no tree or log need hold them later. */
    @Test
    void largeWritesWaitInTheirClientWhileEveryDiskHangs() throws Exception {
        Server leader = cluster.heal();
        Client client = cluster.on(cluster.ensemble.followers().get(0));
        String path = cluster.newPath();
        client.create(path, "").ok();
        client.sync().ok();

        cluster.hangDisks();
        List<CompletableFuture<Code>> backlog = write(client, path, HALF_A_MEGABYTE, 3);
        List<CompletableFuture<Code>> flood = write(client, path + "/missing", HALF_A_MEGABYTE, 400);
        awaitNoMoreRequests(cluster.ensemble.followers().get(0));
        assertThat(flood).noneMatch(CompletableFuture::isDone);
        cluster.releaseDisks();

        assertThatAllEndIn(Code.OK, backlog);
        assertThatAllEndIn(Code.NONODE, flood);
        assertThat(leader.failure()).isEmpty();
    }

    /** It misses more than the heap holds. */
    @Test
    void aPausedFollowerCatchesUpFromTheLeadersLog() throws Exception {
        Server leader = cluster.heal();
        Server paused = cluster.ensemble.followers().get(0);
        Client client = cluster.on(leader);
        String path = cluster.newPath();
        client.create(path, "").ok();

        long syncs = syncsBy(leader);
        paused.pause();
        for (int batches = 0; batches < 70; batches++) {
            assertThatAllEndIn(Code.OK, write(client, path, new byte[16 << 10], 100));
        }
        client.set(path, "last").ok();
        client.sync().ok();
        cluster.heal();

        assertThat(Client.answerTo(() -> cluster.on(paused).get(path))).isEqualTo("last");
        assertThat(syncsBy(leader)).isEqualTo(syncs);
    }

    private static long syncsBy(Server leader) {
        return leader.metric("zk_snap_count") + leader.metric("zk_diff_count");
    }

    private static void awaitNoMoreRequests(Server server) {
        AtomicLong taken = new AtomicLong();
        eventually().during(Duration.ofSeconds(1)).until(() -> {
            long now = server.metric("zk_outstanding_requests");
            return now > 0 && taken.getAndSet(now) == now;
        });
    }

    private static List<CompletableFuture<Code>> write(Client client, String path, byte[] data, int times) {
        List<CompletableFuture<Code>> results = new ArrayList<>();
        for (int sent = 0; sent < times; sent++) {
            CompletableFuture<Code> result = new CompletableFuture<>();
            client.zk().setData(path, data, -1, (code, at, c, stat) -> result.complete(Code.get(code)), null);
            results.add(result);
        }
        return results;
    }

    private static void assertThatAllEndIn(Code expected, List<CompletableFuture<Code>> results) throws Exception {
        for (CompletableFuture<Code> result : results) {
            assertThat(result.get(1, MINUTES)).isEqualTo(expected);
        }
    }
}
