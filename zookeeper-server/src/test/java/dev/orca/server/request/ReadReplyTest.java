package dev.orca.server.request;

import static org.apache.zookeeper.CreateMode.PERSISTENT;
import static org.apache.zookeeper.ZooDefs.Ids.ANYONE_ID_UNSAFE;
import static org.apache.zookeeper.ZooDefs.Ids.OPEN_ACL_UNSAFE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.OpResult;
import org.apache.zookeeper.OpResult.ErrorResult;
import org.apache.zookeeper.OpResult.GetChildrenResult;
import org.apache.zookeeper.OpResult.GetDataResult;
import org.apache.zookeeper.ZooDefs.Perms;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Stat;
import org.apache.zookeeper.server.DataTree;
import org.apache.zookeeper.server.NIOServerCnxnFactory;
import org.apache.zookeeper.server.OrcaNettyFactory;
import org.apache.zookeeper.server.OrcaNioFactory;
import org.apache.zookeeper.server.OrcaTree;
import org.apache.zookeeper.server.ResponseCache;
import org.apache.zookeeper.server.ServerCnxnFactory;
import org.apache.zookeeper.server.ZKDatabase;
import org.apache.zookeeper.server.ZooKeeperServer;
import org.apache.zookeeper.server.persistence.FileTxnSnapLog;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** ZooKeeper's client reads from a standalone server. */
class ReadReplyTest {
    private static final int LARGE = 300_000;
    private static final List<String> NAMES =
            IntStream.range(1000, 1600).mapToObj(i -> "é" + i).toList();

    @TempDir
    Path root;

    private final CompletableFuture<String> threadThatMetDamage = new CompletableFuture<>();
    private final AtomicInteger listingsMade = new AtomicInteger();
    private ServerCnxnFactory factory;
    private ZooKeeperServer server;
    private ZooKeeper client;

    @AfterEach
    void stop() throws InterruptedException {
        // In this order, since a damaged server never answers a close.
        factory.shutdown();
        client.close();
    }

    /** An application that embeds the server may make ZooKeeper's own factory. */
    @ParameterizedTest
    @ValueSource(classes = {OrcaNettyFactory.class, OrcaNioFactory.class, NIOServerCnxnFactory.class})
    void everyKindOfPartArrivesAsItIsInTheTree(Class<? extends ServerCnxnFactory> kind) throws Exception {
        start(kind.getConstructor().newInstance());
        makeParent();
        client.create("/secret", new byte[LARGE], Arrays.asList(new ACL(Perms.WRITE, ANYONE_ID_UNSAFE)), PERSISTENT);
        List<Op> reads = new ArrayList<>();
        List<OpResult> expected = new ArrayList<>();
        for (int length : List.of(-1, 0, 100, 20_000, 30_000, 40_000, LARGE, 1)) {
            byte[] value = length < 0 ? null : randomBytes(length);
            Stat stat = new Stat();
            String path = client.create("/value" + length, value, OPEN_ACL_UNSAFE, PERSISTENT, stat);
            reads.add(Op.getData(path));
            expected.add(new GetDataResult(value, stat));

            Stat read = new Stat();
            assertThat(client.getData(path, false, read)).isEqualTo(value);
            assertThat(read).isEqualTo(stat);
            assertThat(client.multi(reads)).isEqualTo(expected);
        }
        reads.addAll(List.of(
                Op.getData("/secret"), Op.getChildren("/parent"), Op.getData("/absent"), Op.getChildren("/value0")));
        expected.addAll(List.of(
                new ErrorResult(Code.NOAUTH.intValue()),
                new GetChildrenResult(NAMES),
                new ErrorResult(Code.NONODE.intValue()),
                new GetChildrenResult(List.of())));

        assertThat(client.multi(reads)).isEqualTo(expected);
    }

    @Test
    void aWorkerVerifiesTheValuesOfAMultiReadAndNoneLeavesDamaged() throws Exception {
        start(new OrcaNettyFactory());
        client.create("/value", new byte[LARGE / 10], OPEN_ACL_UNSAFE, PERSISTENT);
        server.getZKDatabase().getData("/value", new Stat(), null)[0] ^= 1;

        List<Op> reads =
                IntStream.range(0, 10).mapToObj(i -> Op.getData("/value")).toList();

        assertThatThrownBy(() -> client.multi(reads)).isInstanceOf(KeeperException.ConnectionLossException.class);
        assertThat(threadThatMetDamage.join()).startsWith("orca-replies");
    }

    @Test
    void aLongListingIsSerialisedOnceForEachChange() throws Exception {
        start(new OrcaNettyFactory());
        makeParent();
        Stat stat = new Stat();

        assertThat(client.getChildren("/parent", false)).isEqualTo(NAMES);
        assertThat(client.getChildren("/parent", false, stat)).isEqualTo(NAMES);
        assertThat(client.multi(List.of(Op.getChildren("/parent")))).containsExactly(new GetChildrenResult(NAMES));
        assertThat(stat).isEqualTo(client.exists("/parent", false));
        client.delete("/parent/" + NAMES.get(0), -1);
        assertThat(client.getChildren("/parent", false)).isEqualTo(NAMES.subList(1, NAMES.size()));

        assertThat(listingsMade).hasValue(2);
    }

    private void makeParent() throws Exception {
        client.create("/parent", null, OPEN_ACL_UNSAFE, PERSISTENT);
        client.multi(NAMES.stream()
                .map(name -> Op.create("/parent/" + name, null, OPEN_ACL_UNSAFE, PERSISTENT))
                .toList());
    }

    private static byte[] randomBytes(int length) {
        byte[] bytes = new byte[length];
        new Random(length).nextBytes(bytes);
        return bytes;
    }

    private void start(ServerCnxnFactory connections) throws IOException, InterruptedException {
        FileTxnSnapLog files = new FileTxnSnapLog(root.toFile(), root.toFile());
        ResponseCache listings = new ResponseCache(2, "getChildren") {
            @Override
            public void put(String path, byte[] body, Stat stat) {
                listingsMade.incrementAndGet();
                super.put(path, body, stat);
            }
        };
        server = new ZooKeeperServer(files, 1000, "") {
            @Override
            public ResponseCache getGetChildrenResponseCache() {
                return listings;
            }
        };
        server.setZKDatabase(new ZKDatabase(files) {
            @Override
            public DataTree createDataTree() {
                return new OrcaTree(damage ->
                        threadThatMetDamage.complete(Thread.currentThread().getName()));
            }
        });
        InetAddress loopback = InetAddress.getLoopbackAddress();
        factory = connections;
        factory.configure(new InetSocketAddress(loopback, 0), 10);
        factory.startup(server);
        client = new ZooKeeper(loopback.getHostAddress() + ":" + factory.getLocalPort(), 20_000, event -> {});
    }
}
