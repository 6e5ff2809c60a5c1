package dev.orca.system;

import static org.apache.zookeeper.ZooDefs.Ids.OPEN_ACL_UNSAFE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.time.Duration;
import javax.net.SocketFactory;
import org.apache.jute.BinaryInputArchive;
import org.apache.jute.BinaryOutputArchive;
import org.apache.jute.Record;
import org.apache.zookeeper.ClientCnxn;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.proto.ConnectRequest;
import org.apache.zookeeper.proto.ConnectResponse;
import org.apache.zookeeper.proto.CreateRequest;
import org.apache.zookeeper.proto.GetDataRequest;
import org.apache.zookeeper.proto.ReplyHeader;
import org.apache.zookeeper.proto.RequestHeader;

/** Speaks ZooKeeper's protocol on a blocking socket, and reads and pings only when its test does. */
final class RawClient implements Closeable {
    private final Socket socket;
    private ConnectResponse session = new ConnectResponse(0, 0, 0, new byte[16], false);
    private int xid;

    RawClient(SocketFactory sockets, int port) throws IOException {
        socket = sockets.createSocket();
        socket.setReceiveBufferSize(64 << 10);
        socket.setTcpNoDelay(true);
        socket.setSoTimeout((int) Cluster.LIMIT.toMillis());
        socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
    }

    RawClient startSession(Duration timeout) throws IOException {
        session.setTimeOut((int) timeout.toMillis());
        return takeOver(this);
    }

    RawClient takeOver(RawClient other) throws IOException {
        ConnectResponse old = other.session;
        write(frame(new ConnectRequest(0, 0, old.getTimeOut(), old.getSessionId(), old.getPasswd(), false)));
        session = read(new ConnectResponse());
        assertThat(session.getSessionId()).as("the session's id").isNotZero();
        return this;
    }

    void lock(String path) throws IOException {
        send(OpCode.create, new CreateRequest(path, null, OPEN_ACL_UNSAFE, CreateMode.EPHEMERAL.toFlag()));
        assertThat(next().getErr()).isZero();
    }

    void send(int type, Record body) throws IOException {
        send(type, body, 1);
    }

    void askFor(String path, int times) throws IOException {
        send(OpCode.getData, new GetDataRequest(path, false), times);
    }

    /** In one write. */
    void send(int type, Record body, int times) throws IOException {
        ByteArrayOutputStream requests = new ByteArrayOutputStream();
        for (int i = 0; i < times; i++) {
            requests.write(frame(new RequestHeader(++xid, type), body));
        }
        write(requests.toByteArray());
    }

    void ping() throws IOException {
        write(frame(new RequestHeader(ClientCnxn.PING_XID, OpCode.ping)));
    }

    void closeSession() throws IOException {
        write(frame(new RequestHeader(++xid, OpCode.closeSession)));
    }

    /** Reads a whole message, and returns its header. */
    ReplyHeader next() throws IOException {
        return read(new ReplyHeader());
    }

    ReplyHeader nextReply() throws IOException {
        ReplyHeader header = next();
        while (header.getXid() < 0) {
            header = next();
        }
        return header;
    }

    Socket socket() {
        return socket;
    }

    void write(byte[] bytes) throws IOException {
        socket.getOutputStream().write(bytes);
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }

    static byte[] frame(Record... records) throws IOException {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        for (Record part : records) {
            part.serialize(BinaryOutputArchive.getArchive(body), "part");
        }
        return ByteBuffer.allocate(Integer.BYTES + body.size())
                .putInt(body.size())
                .put(body.toByteArray())
                .array();
    }

    private <T extends Record> T read(T record) throws IOException {
        DataInputStream in = new DataInputStream(socket.getInputStream());
        byte[] message = new byte[in.readInt()];
        in.readFully(message);
        record.deserialize(BinaryInputArchive.getArchive(new ByteArrayInputStream(message)), "message");
        return record;
    }
}
