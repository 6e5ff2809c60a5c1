package dev.orca.ensemble;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.apache.zookeeper.CreateMode.PERSISTENT;
import static org.apache.zookeeper.ZooDefs.Ids.OPEN_ACL_UNSAFE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import org.apache.zookeeper.ZooKeeper;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Each fault has the effect on upstream ZooKeeper that the real one has. */
class FaultsTest {
    private static final Duration LIMIT = Duration.ofMinutes(1);
    private static Ensemble ensemble;

    private Server leader;
    private Server follower;

    @BeforeAll
    static void start() {
        ensemble = Ensemble.builder()
                .flavor(Flavor.ZOOKEEPER)
                .config("tickTime", 500)
                .config("initLimit", 40)
                .config("syncLimit", 10)
                .config("preAllocSize", 64)
                .allow(Fault.SLOW_DISK, Fault.DISK_ERRORS, Fault.FROZEN_DISK, Fault.CLOCK, Fault.NETWORK)
                .start();
    }

    @AfterAll
    static void close() {
        ensemble.close();
    }

    @BeforeEach
    void heal() {
        ensemble.network().heal();
        ensemble.servers().forEach(server -> server.disk().repair());
        leader = ensemble.start().awaitLeader();
        follower = ensemble.followers().get(0);
    }

    @Test
    void aWriteWaitsForSlowDisksUntilTheDelayIsLifted() throws Exception {
        try (ZooKeeper client = leader.connect()) {
            ensemble.servers().forEach(server -> server.disk().setFsyncDelay(Duration.ofHours(1)));
            CompletableFuture<Integer> write = create(client, "/slow");
            assertStaysPending(write);

            ensemble.servers().forEach(server -> server.disk().setFsyncDelay(Duration.ZERO));

            assertThat(write.get(1, MINUTES)).isZero();
        }
    }

    @Test
    void aFrozenDiskTakesNoByteUntilItIsThawed() throws Exception {
        try (ZooKeeper client = leader.connect()) {
            ensemble.servers().forEach(server -> server.disk().freeze());
            CompletableFuture<Integer> write = create(client, "/frozen");
            assertStaysPending(write);
            assertThat(logsOf(leader)).doesNotContain("/frozen");

            ensemble.servers().forEach(server -> server.disk().thaw());

            assertThat(write.get(1, MINUTES)).isZero();
            await().atMost(LIMIT).until(() -> logsOf(leader).contains("/frozen"));
        }
    }

    @Test
    void aFullOrFailingDiskStopsTheServerWithTheCause() throws Exception {
        try (ZooKeeper client = leader.connect()) {
            follower.disk().fill();
            client.create("/full", null, OPEN_ACL_UNSAFE, PERSISTENT);
            await().atMost(LIMIT).until(() -> follower.log().contains("No space left on device"));
            follower.kill();
            follower.disk().repair();
            follower.start().awaitServing();

            follower.disk().fail();
            client.create("/failing", null, OPEN_ACL_UNSAFE, PERSISTENT);
            await().atMost(LIMIT).until(() -> follower.log().contains("Input/output error"));
            follower.kill();
        }
    }

    @Test
    void aBlockedLinkIsSilentAndDeliversEverythingOnceHealed() throws Exception {
        try (ZooKeeper writer = leader.connect();
                ZooKeeper reader = follower.connect()) {
            ensemble.network().block(leader, follower);
            writer.create("/held-up", null, OPEN_ACL_UNSAFE, PERSISTENT);
            CompletableFuture<Integer> forwarded = create(reader, "/other-way");

            await().atMost(LIMIT).until(() -> writer.exists("/other-way", false) != null);
            assertStaysPending(forwarded);
            assertThat(follower.role()).isEqualTo(Role.FOLLOWER);

            ensemble.network().heal();
            assertThat(forwarded.get(1, MINUTES)).isZero();
            assertThat(reader.exists("/held-up", false)).isNotNull();
        }
    }

    @Test
    void aDelayIsAddedEachWay() throws Exception {
        try (ZooKeeper client = leader.connect()) {
            ensemble.network().setDelay(leader, Duration.ofMillis(150));
            long startNanos = System.nanoTime();

            client.create("/far", null, OPEN_ACL_UNSAFE, PERSISTENT);

            assertThat(Duration.ofNanos(System.nanoTime() - startNanos)).isGreaterThan(Duration.ofMillis(300));
        }
    }

    @Test
    void theMajorityReplacesAnIsolatedLeaderWhichRejoinsLater() {
        List<Server> majority = ensemble.followers();

        ensemble.network().isolate(leader);
        ensemble.awaitLeader(majority);
        await().atMost(LIMIT).until(() -> leader.role() == Role.LOOKING);

        ensemble.network().heal();
        assertThat(leader.awaitServing().role()).isEqualTo(Role.FOLLOWER);
    }

    @Test
    void aPausedServerAnswersOnlyOnceResumed() throws Exception {
        try (ZooKeeper client = follower.connect()) {
            follower.pause();
            CompletableFuture<Integer> write = create(client, "/paused");
            assertStaysPending(write);

            follower.resume();

            assertThat(write.get(1, MINUTES)).isZero();
        }
    }

    @Test
    void aServersClockRunsAtTheRateGiven() {
        follower.setClockRate(0.001);
        long beforeMs = follower.metric("zk_uptime");
        Waiting.sleep(Duration.ofMillis(300));
        long passedMs = follower.metric("zk_uptime") - beforeMs;
        follower.setClockRate(1);

        assertThat(passedMs).isBetween(0L, 100L);
        await().atMost(LIMIT).until(() -> follower.metric("zk_uptime") > beforeMs + 200);
    }

    @Test
    void aSuspendedServersClockMissesTheTimeOfTheSuspend() {
        long startNanos = System.nanoTime();
        long beforeMs = follower.metric("zk_uptime");
        follower.suspend();
        Waiting.sleep(Duration.ofMillis(500));
        follower.resume();
        long passedMs = follower.metric("zk_uptime") - beforeMs;
        long realMs = Duration.ofNanos(System.nanoTime() - startNanos).toMillis();

        assertThat(passedMs).isBetween(0L, realMs - 490);
    }

    private static String logsOf(Server server) throws IOException {
        StringBuilder text = new StringBuilder();
        try (DirectoryStream<Path> logs =
                Files.newDirectoryStream(server.dataLogDir().resolve("version-2"), "log.*")) {
            for (Path log : logs) {
                text.append(Files.readString(log, ISO_8859_1));
            }
        }
        return text.toString();
    }

    private static CompletableFuture<Integer> create(ZooKeeper client, String path) {
        CompletableFuture<Integer> code = new CompletableFuture<>();
        client.create(
                path, null, OPEN_ACL_UNSAFE, PERSISTENT, (result, name, context, made) -> code.complete(result), null);
        return code;
    }

    private static void assertStaysPending(CompletableFuture<?> request) {
        assertThatThrownBy(() -> request.get(300, MILLISECONDS)).isInstanceOf(TimeoutException.class);
    }
}
