package dev.orca.system;

import static dev.orca.system.RawClient.frame;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.apache.zookeeper.CreateMode.PERSISTENT;
import static org.apache.zookeeper.ZooDefs.Ids.OPEN_ACL_UNSAFE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.orca.cad.Mode;
import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.Flavor;
import dev.orca.ensemble.Server;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.ZooDefs.Perms;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Id;
import org.apache.zookeeper.proto.ConnectRequest;
import org.apache.zookeeper.proto.CreateRequest;
import org.apache.zookeeper.proto.GetDataRequest;
import org.apache.zookeeper.proto.RequestHeader;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What one client gets wrong costs only that client: no server leaves its role, or buffers without limit. */
class BadClientsTest {
    private static final int MEGABYTE = 1 << 20;
    private static final int LIMIT_MILLIS = 60_000;
    private static Ensemble ensemble;

    @BeforeAll
    static void start() {
        ensemble = Ensemble.builder()
                .flavor(Flavor.orca(Mode.STOCK))
                .config("enableEagerACLCheck", true)
                .start();
    }

    @AfterAll
    static void close() {
        ensemble.close();
    }

    @AfterEach
    void awaitServing() {
        ensemble.awaitServing();
    }

    /** ZooKeeper commits each of these, and every server then fails to apply it or the next write. */
    @Test
    void aWriteThatTheQuotaCodeCannotApplyIsRefused() throws Exception {
        try (ZooKeeper client = follower().connect()) {
            for (String path : List.of(
                    "/zookeeper1",
                    "/limited",
                    "/zookeeper/quota/limited",
                    "/zookeeper/quota/limited/zookeeper_limits",
                    "/zookeeper/quota/limited/zookeeper_stats")) {
                client.create(path, new byte[0], OPEN_ACL_UNSAFE, PERSISTENT);
            }
            for (String path : List.of("/zookeeper/quota/zookeeper_limits", "/zookeeper1/zookeeper_limits")) {
                assertThatThrownBy(() -> client.create(path, null, OPEN_ACL_UNSAFE, PERSISTENT))
                        .isInstanceOf(KeeperException.BadArgumentsException.class);
            }
            assertThatThrownBy(() -> client.setData("/zookeeper/quota/limited/zookeeper_stats", new byte[] {'x'}, -1))
                    .isInstanceOf(KeeperException.BadArgumentsException.class);

            assertThat(client.create("/limited/child", null, OPEN_ACL_UNSAFE, PERSISTENT))
                    .isEqualTo("/limited/child");
        }
    }

    @Test
    void aWriteWithoutAPathIsRefused() throws Exception {
        try (SocketChannel socket = open(follower())) {
            socket.write(ByteBuffer.wrap(hello()));
            readFrame(socket);

            CreateRequest create = new CreateRequest(null, null, OPEN_ACL_UNSAFE, 0);
            socket.write(ByteBuffer.wrap(frame(new RequestHeader(1, OpCode.create), create)));

            assertThat(readFrame(socket).getInt(Integer.BYTES + Long.BYTES))
                    .isEqualTo(Code.MARSHALLINGERROR.intValue());
        }
    }

    @Test
    void aClientWithMegabytesOfIdentitiesLosesOnlyItsOwnConnection() throws Exception {
        Server follower = follower();
        long elections = follower.metric("zk_cnt_election_time");
        try (ZooKeeper client = follower.connect()) {
            for (String letter : List.of("a", "b", "c")) {
                client.addAuthInfo("digest", (letter.repeat(MEGABYTE * 3 / 4) + ":secret").getBytes(UTF_8));
            }

            assertThatThrownBy(() -> client.create("/identities", null, OPEN_ACL_UNSAFE, PERSISTENT))
                    .isInstanceOf(KeeperException.ConnectionLossException.class);
        }

        assertThat(follower.awaitServing().metric("zk_cnt_election_time")).isEqualTo(elections);
    }

    @Test
    void aMultiThatBreaksOffLeavesNoTraceForTheNextWrite() throws Exception {
        List<ACL> nobody = Arrays.asList(new ACL(Perms.ALL, new Id("world", null)));
        List<Op> multi = List.of(
                Op.create("/half", null, OPEN_ACL_UNSAFE, PERSISTENT), Op.create("/bad", null, nobody, PERSISTENT));
        Server leader = ensemble.awaitLeader();
        try (ZooKeeper client = leader.connect()) {
            CompletableFuture<Integer> result = new CompletableFuture<>();
            ensemble.followers().forEach(Server::pause);
            try {
                client.multi(multi, (code, path, context, results) -> {}, null);
                client.create(
                        "/half",
                        null,
                        OPEN_ACL_UNSAFE,
                        PERSISTENT,
                        (code, path, c, name) -> result.complete(code),
                        null);
                await().atMost(1, MINUTES).until(() -> leader.metric("zk_outstanding_requests") >= 2);
            } finally {
                ensemble.servers().stream().filter(Server::isPaused).forEach(Server::resume);
            }

            assertThat(result.get(1, MINUTES)).isEqualTo(Code.OK.intValue());
        }
    }

    /** The reads arrive with the handshake, so the server resumes reading and must stop again in one step. */
    @Test
    void aClientThatNeverReadsCanSendNoMoreThanTheSocketsHold() throws Exception {
        Server follower = follower();
        try (ZooKeeper client = follower.connect()) {
            client.create("/large", new byte[MEGABYTE / 2], OPEN_ACL_UNSAFE, PERSISTENT);
        }
        ByteArrayOutputStream reads = new ByteArrayOutputStream();
        for (int xid = 1; xid <= 10_000; xid++) {
            reads.write(frame(new RequestHeader(xid, OpCode.getData), new GetDataRequest("/large", false)));
        }
        long sent = 0;
        long tooMuch = 64L * MEGABYTE;
        try (SocketChannel socket = open(follower);
                Selector selector = Selector.open()) {
            ByteBuffer next = ByteBuffer.wrap(reads.toByteArray());
            socket.configureBlocking(false).register(selector, SelectionKey.OP_WRITE);
            socket.write(new ByteBuffer[] {ByteBuffer.wrap(hello()), next});
            while (sent < tooMuch && selector.select(key -> {}, 2_000) > 0) {
                sent += socket.write(next.hasRemaining() ? next : next.rewind());
            }
        }

        assertThat(sent).isLessThan(tooMuch);
    }

    private static Server follower() {
        return ensemble.followers().get(0);
    }

    private static SocketChannel open(Server server) throws IOException {
        SocketChannel socket =
                SocketChannel.open(new InetSocketAddress(InetAddress.getLoopbackAddress(), server.clientPort()));
        socket.socket().setSoTimeout(LIMIT_MILLIS);
        return socket;
    }

    private static byte[] hello() throws IOException {
        return frame(new ConnectRequest(0, 0, LIMIT_MILLIS, 0, new byte[16], false));
    }

    private static ByteBuffer readFrame(SocketChannel socket) throws IOException {
        DataInputStream in = new DataInputStream(socket.socket().getInputStream());
        return ByteBuffer.wrap(in.readNBytes(in.readInt()));
    }
}
