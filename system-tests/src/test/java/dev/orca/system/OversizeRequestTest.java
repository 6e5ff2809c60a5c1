package dev.orca.system;

import static org.apache.zookeeper.CreateMode.PERSISTENT;
import static org.apache.zookeeper.ZooDefs.Ids.OPEN_ACL_UNSAFE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orca.cad.Mode;
import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.EnsembleBuilder;
import dev.orca.ensemble.Server;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.SocketFactory;
import org.apache.zookeeper.KeeperException.BadArgumentsException;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.Watcher.Event.KeeperState;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.proto.SetDataRequest;
import org.apache.zookeeper.proto.SetWatches;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Requests that are larger than {@code jute.maxbuffer}. */
class OversizeRequestTest {
    private static final String NETTY = "org.apache.zookeeper.server.NettyServerCnxnFactory";
    private static final String NIO = "org.apache.zookeeper.server.NIOServerCnxnFactory";
    private static final int MAX_BUFFER = 0xfffff;
    private static final int MOST_ANSWERED = MAX_BUFFER + (64 << 20);
    private static final byte[] MEGABYTE = new byte[1 << 20];

    @ParameterizedTest
    @ValueSource(strings = {NETTY, NIO})
    void aStandaloneServerRefusesThemAndKeepsTheConnection(String factory) throws Exception {
        try (Ensemble ensemble = builder()
                .voters(1)
                .config("standaloneEnabled", true)
                .config("serverCnxnFactory", factory)
                // Less than the largest request.
                .jvmOptions("-Xms48m", "-Xmx48m", "-XX:MaxDirectMemorySize=48m")
                .start()) {
            Server server = ensemble.server(1);
            refusesInOrder(server);
            answersUpToItsLimit(server);
            closesWhatNoErrorWouldReach(server);
        }
    }

    @Test
    void soDoesEachMemberOfAnEnsemble() throws Exception {
        try (Ensemble ensemble = builder()
                .config("orca.ioThreads", 2)
                .eachServer(server -> server.setConfig("serverCnxnFactory", server.id() == 1 ? NIO : NETTY))
                .start()) {
            for (Server server : ensemble.servers()) {
                refusesInOrder(server);
            }
        }
    }

    private static EnsembleBuilder builder() {
        return Ensemble.builder().mode(Mode.LINEARIZABLE).timeout(Cluster.LIMIT);
    }

    private static void refusesInOrder(Server server) throws Exception {
        List<KeeperState> states = new CopyOnWriteArrayList<>();
        ZooKeeper client = server.connect(Cluster.LIMIT, event -> states.add(event.getState()));
        try {
            String path = client.create("/node" + server.id(), null, OPEN_ACL_UNSAFE, PERSISTENT);
            List<Reply> replies = new ArrayList<>();
            for (byte[] value : List.of(new byte[1], MEGABYTE, MEGABYTE, new byte[2], MEGABYTE, new byte[3])) {
                Reply reply = new Reply("setData");
                replies.add(reply);
                client.setData(
                        path, value, -1, (code, same, unused, stat) -> reply.set(code, () -> stat.getVersion()), null);
            }
            String refused = Code.BADARGUMENTS.name();
            assertThat(replies).map(Reply::await).containsExactly("1", refused, refused, "2", refused, "3");

            assertThatThrownBy(() -> client.create(path + "/new", MEGABYTE, OPEN_ACL_UNSAFE, PERSISTENT))
                    .isInstanceOf(BadArgumentsException.class);
            assertThatThrownBy(() -> client.multi(List.of(Op.setData(path, null, -1), Op.setData("/b", MEGABYTE, -1))))
                    .isInstanceOf(BadArgumentsException.class);

            assertThat(client.getData(path, false, null)).hasSize(3);
            assertThat(states).containsExactly(KeeperState.SyncConnected);
            assertThat(server.log())
                    .contains("setData of 1048602 bytes for \"" + path + "\"", "jute.maxbuffer=" + MAX_BUFFER)
                    .containsPattern("create of \\d+ bytes for \"" + path + "/new\"")
                    .containsPattern("multi of \\d+ bytes that starts with \"" + path + "\"");
        } finally {
            client.close();
        }
    }

    private static void answersUpToItsLimit(Server server) throws IOException {
        try (RawClient client = session(server)) {
            String forged = "/a\n12:00:00.000 ERROR \u001b[2J{} ${env:HOME}";
            client.send(OpCode.setData, setData("/absent", MAX_BUFFER));
            assertThat(client.next().getErr()).isEqualTo(Code.NONODE.intValue());
            client.send(OpCode.setData, setData(forged, MAX_BUFFER + 1));
            assertThat(client.next().getErr()).isEqualTo(Code.BADARGUMENTS.intValue());
            assertThat(server.log()).contains("for \"/a?12:00:00.000 ERROR ?[2J{} ${env:HOME}\"");

            client.send(OpCode.setData, setData("/" + "long".repeat(MAX_BUFFER / 4), MOST_ANSWERED));
            assertThat(client.next().getErr()).isEqualTo(Code.BADARGUMENTS.intValue());
            assertThat(server.log()).containsPattern("for \"/[long]{255}\\.\\.\\.\"");

            client.write(ByteBuffer.allocate(4).putInt(MOST_ANSWERED + 1).array());
            assertThatThrownBy(client::next).isInstanceOf(IOException.class);
            assertThat(server.log()).contains(MOST_ANSWERED + 1 + " bytes");
        }
    }

    /** A client would go on without its watches. */
    private static void closesWhatNoErrorWouldReach(Server server) throws IOException {
        try (RawClient client = session(server)) {
            List<String> paths = List.of("/" + "w".repeat(MAX_BUFFER));
            assertThatThrownBy(() -> {
                        client.send(OpCode.setWatches, new SetWatches(0, paths, List.of(), List.of()));
                        client.next();
                    })
                    .isInstanceOf(IOException.class);
            assertThat(server.log()).containsPattern("setWatches of \\d+ bytes.*jute.maxbuffer");
        }
    }

    private static RawClient session(Server server) throws IOException {
        return new RawClient(SocketFactory.getDefault(), server.clientPort()).startSession(Cluster.LIMIT);
    }

    private static SetDataRequest setData(String path, int requestBytes) {
        return new SetDataRequest(path, new byte[requestBytes - 5 * Integer.BYTES - path.length()], -1);
    }
}
