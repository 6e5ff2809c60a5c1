package dev.orca.client;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.apache.zookeeper.CreateMode.PERSISTENT;
import static org.apache.zookeeper.CreateMode.PERSISTENT_SEQUENTIAL;
import static org.apache.zookeeper.ZooDefs.Ids.OPEN_ACL_UNSAFE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.Flavor;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.KeeperException.ConnectionLossException;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.Watcher;
import org.apache.zookeeper.ZooKeeper;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** All that does not depend on the server's mode, on unpatched ZooKeeper and under a chroot. */
@Timeout(180)
class UpstreamTest {
    private static final Duration SESSION = Duration.ofSeconds(40);
    private static final byte[] DATA = {42};

    private static Ensemble ensemble;

    private OrcaClient orca;
    private ZooKeeper handle;

    @BeforeAll
    static void start() {
        ensemble = Ensemble.builder().voters(1).flavor(Flavor.ZOOKEEPER).start();
    }

    @AfterAll
    static void stop() {
        ensemble.close();
    }

    @BeforeEach
    void connect() throws Exception {
        orca = OrcaClient.connect(ensemble.connectString() + "/" + UUID.randomUUID(), SESSION);
        handle = orca.zooKeeper();
        handle.create("/", DATA, OPEN_ACL_UNSAFE, PERSISTENT);
    }

    @AfterEach
    void disconnect() {
        orca.close();
        assertThat(handle.getState().isAlive()).isFalse();
    }

    @ParameterizedTest
    @EnumSource
    void blockingWritesAnswerAsTheHandleDoes(Durability durability) throws Exception {
        assertThat(orca.create("/a", null, OPEN_ACL_UNSAFE, PERSISTENT, durability))
                .isEqualTo("/a");
        assertThat(orca.create("/a/", null, OPEN_ACL_UNSAFE, PERSISTENT_SEQUENTIAL, durability))
                .isEqualTo("/a/0000000000");
        assertThat(orca.setData("/a", DATA, 0, durability)).isEqualTo(handle.exists("/a", false));
        assertThatThrownBy(() -> orca.setData("/a", DATA, 0, durability))
                .isInstanceOf(KeeperException.BadVersionException.class)
                .hasMessageEndingWith("for /a");
        assertThat(orca.multi(List.of(Op.delete("/a/0000000000", -1), Op.setData("/a", DATA, 1)), durability))
                .hasSize(2);
        assertThat(orca.multi(List.of(), durability)).isEmpty();
        orca.delete("/a", 2, durability);
        assertThat(handle.getChildren("/", false)).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void futuresAnswerAsTheHandleDoes(Durability durability) throws Exception {
        assertThat(orca.createAsync("/a", null, OPEN_ACL_UNSAFE, PERSISTENT, durability)
                        .get())
                .isEqualTo("/a");
        assertThat(orca.setDataAsync("/a", DATA, 0, durability).get()).isEqualTo(handle.exists("/a", false));
        assertThatThrownBy(orca.createAsync("/a", null, OPEN_ACL_UNSAFE, PERSISTENT, durability)::get)
                .cause()
                .isInstanceOf(KeeperException.NodeExistsException.class)
                .hasMessageEndingWith("for /a");
        assertThatThrownBy(orca.multiAsync(List.of(Op.delete("/a", -1), Op.delete("/b", -1)), durability)::get)
                .hasCauseInstanceOf(KeeperException.NoNodeException.class);
        assertThat(orca.multiAsync(List.of(Op.setData("/a", DATA, 1)), durability)
                        .get())
                .hasSize(1);
        assertThat(orca.multiAsync(List.of(), durability).get()).isEmpty();
        orca.deleteAsync("/a", 2, durability).get();
        assertThat(handle.getChildren("/", false)).isEmpty();
    }

    @Test
    void aRequiredModeIsRefusedAndLeavesNoSession() throws Exception {
        assertThat(orca.mode()).isEqualTo(OrcaClient.UPSTREAM);
        long sessions = ensemble.server(1).metric("zk_global_sessions");
        assertThatThrownBy(() -> OrcaClient.connect(ensemble.connectString(), SESSION, "cad", "linearizable"))
                .isInstanceOf(WrongModeException.class)
                .hasMessage("the ensemble runs zookeeper, but this application needs cad or linearizable");
        assertThat(ensemble.server(1).metric("zk_global_sessions")).isEqualTo(sessions);
    }

    @Test
    void connectingToASilentPortGivesUp() throws Exception {
        try (ServerSocket silent = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
            assertThatThrownBy(() -> OrcaClient.connect("127.0.0.1:" + silent.getLocalPort(), Duration.ofMillis(200)))
                    .isInstanceOf(ConnectionLossException.class);
        }
    }

    /** A bare sync succeeds here, and so would a barrier that looked at its events from the calling thread. */
    @Test
    void aReconnectFailsTheBarrierAlsoWhileItsEventsAreLate() throws Exception {
        Barrier barrier = orca.newBarrier();
        handle.setData("/", DATA, -1);
        barrier.await();

        CompletableFuture<Void> eventsMayFlow = new CompletableFuture<>();
        handle.sync("/", (code, path, context) -> eventsMayFlow.join(), null);
        CompletableFuture<Void> durable;
        try {
            handle.setData("/", DATA, -1);
            handle.getTestable().closeSocket();
            awaitReconnect();
            durable = barrier.awaitAsync();
            handle.sync("/");
            assertThat(durable).isNotDone();
        } finally {
            eventsMayFlow.complete(null);
        }

        assertThatThrownBy(durable::get).hasCauseInstanceOf(WritesInDoubtException.class);
        assertThatThrownBy(barrier::await).isInstanceOf(WritesInDoubtException.class);
        orca.newBarrier().await();
    }

    @Test
    void aReconnectFailsTheBarrierAlsoIfTheHandleDropsItsDisconnectedEvent() throws Exception {
        Watcher other = event -> {};
        handle.exists("/", other);
        Barrier barrier = orca.newBarrier();
        CompletableFuture<Integer> removal = new CompletableFuture<>();

        ensemble.server(1).pause();
        try {
            handle.removeWatches(
                    "/", other, Watcher.WatcherType.Any, true, (code, path, context) -> removal.complete(code), null);
            handle.getTestable().closeSocket();
            removal.get();
        } finally {
            ensemble.server(1).resume();
        }
        awaitReconnect();

        assertThatThrownBy(barrier::await).hasMessageContaining("the connection was lost");
    }

    @Test
    void awaitRefusesToDeadlockInACallback() {
        CompletableFuture<Exception> refusal = new CompletableFuture<>();
        handle.sync(
                "/",
                (code, path, context) -> {
                    try {
                        orca.newBarrier().await();
                    } catch (Exception e) {
                        refusal.complete(e);
                    }
                },
                null);
        assertThat(refusal.join()).isInstanceOf(IllegalStateException.class).hasMessageContaining("awaitAsync");
    }

    @Test
    void closingLeavesABorrowedHandleAndOtherClientsAlone() throws Exception {
        OrcaClient borrower = OrcaClient.over(handle);
        Barrier blind = borrower.newBarrier();
        borrower.close();

        assertThatThrownBy(blind::await).hasMessageContaining("closed");
        orca.newBarrier().await();
    }

    @Test
    void aBarrierFailsOnceItsSessionIsOver() {
        Barrier barrier = orca.newBarrier();
        handle.getTestable().injectSessionExpiration();
        assertThatThrownBy(barrier::await).isInstanceOf(WritesInDoubtException.class);
    }

    private void awaitReconnect() {
        await().atMost(1, MINUTES)
                .ignoreException(ConnectionLossException.class)
                .until(() -> handle.exists("/", false) != null);
    }
}
