package dev.orca.server.tree;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orca.server.link.Records;
import dev.orca.tree.DamagedTreeException;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.jute.Record;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.proto.ConnectRequest;
import org.apache.zookeeper.proto.CreateTTLRequest;
import org.apache.zookeeper.proto.ExistsRequest;
import org.apache.zookeeper.proto.RequestHeader;
import org.apache.zookeeper.proto.SetDataRequest;
import org.apache.zookeeper.server.DataTree;
import org.apache.zookeeper.server.OrcaTree;
import org.apache.zookeeper.server.ServerCnxnFactory;
import org.apache.zookeeper.server.ZKDatabase;
import org.apache.zookeeper.server.ZooKeeperServer;
import org.apache.zookeeper.server.persistence.FileTxnSnapLog;
import org.apache.zookeeper.txn.CreateTxn;
import org.apache.zookeeper.txn.TxnHeader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A standalone server has Orca's tree under ZooKeeper's own request path and storage. */
class StandaloneTest {
    private static final int TIMEOUT_MILLIS = 10_000;
    private static final int ERROR_AT = Integer.BYTES + Long.BYTES;

    @TempDir
    Path root;

    @Test
    void aWriteThatFailsOnlyInTheTreeIsAnswered() throws Exception {
        ServerCnxnFactory factory =
                ServerCnxnFactory.createFactory(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 10);
        factory.startup(new ZooKeeperServer(root.toFile(), root.toFile(), 1000));
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), factory.getLocalPort())) {
            socket.setSoTimeout(TIMEOUT_MILLIS);
            send(socket, new ConnectRequest(0, 0, TIMEOUT_MILLIS, 0, new byte[16], false));
            receive(socket);

            int noTtl = CreateMode.PERSISTENT.toFlag();
            send(
                    socket,
                    new RequestHeader(1, OpCode.createTTL),
                    new CreateTTLRequest("/a", null, Ids.OPEN_ACL_UNSAFE, noTtl, -1));
            send(socket, new RequestHeader(2, OpCode.setData), new SetDataRequest("/a", null, -1));
            send(socket, new RequestHeader(3, OpCode.exists), new ExistsRequest("/", false));

            assertThat(receive(socket).getInt(ERROR_AT)).isEqualTo(Code.BADARGUMENTS.intValue());
            assertThat(receive(socket).getInt(ERROR_AT)).isEqualTo(Code.NONODE.intValue());
            assertThat(receive(socket).getInt(ERROR_AT)).isEqualTo(Code.OK.intValue());
        } finally {
            factory.shutdown();
        }
    }

    private static void send(Socket socket, Record... records) throws IOException {
        byte[] bytes = Records.serialise(records);
        DataOutputStream out = new DataOutputStream(socket.getOutputStream());
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    private static ByteBuffer receive(Socket socket) throws IOException {
        DataInputStream in = new DataInputStream(socket.getInputStream());
        return ByteBuffer.wrap(in.readNBytes(in.readInt()));
    }

    @Test
    void aDamagedTreeLeavesTheSnapshotOfItsZxidAlone() throws IOException {
        FileTxnSnapLog files = new FileTxnSnapLog(root.toFile(), root.toFile());
        ZooKeeperServer server = new ZooKeeperServer(files, 1000, "");
        server.setZKDatabase(new ZKDatabase(files) {
            @Override
            public DataTree createDataTree() {
                return new OrcaTree(damage -> {});
            }
        });
        byte[] value = new byte[1000];
        server.getZKDatabase()
                .processTxn(
                        new TxnHeader(1, 1, 1, 1, OpCode.create),
                        new CreateTxn("/a", value, Ids.OPEN_ACL_UNSAFE, false, 1),
                        null);
        Path snapshot = server.takeSnapshot().toPath();
        byte[] written = Files.readAllBytes(snapshot);

        value[500] ^= 4;

        assertThatThrownBy(server::takeSnapshot).isInstanceOf(DamagedTreeException.class);
        assertThat(Files.readAllBytes(snapshot)).hasSameSizeAs(written).isEqualTo(written);
    }
}
