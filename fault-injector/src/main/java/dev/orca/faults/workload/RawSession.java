package dev.orca.faults.workload;

import dev.orca.faults.history.Event;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ProtocolException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.apache.jute.BinaryInputArchive;
import org.apache.jute.BinaryOutputArchive;
import org.apache.jute.InputArchive;
import org.apache.jute.Record;
import org.apache.zookeeper.ClientCnxn;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.proto.ConnectRequest;
import org.apache.zookeeper.proto.ConnectResponse;
import org.apache.zookeeper.proto.ReplyHeader;
import org.apache.zookeeper.proto.RequestHeader;

/**
 * A session on blocking sockets, for what ZooKeeper's own client will not do: move at once, restart its xids as some
 * other clients do, or leave replies unread. Owned by one thread.
 */
final class RawSession implements Origin, AutoCloseable {
    private static final int MAX_FRAME_BYTES = 1 << 20;
    /** Small, so that what is left unread piles up in the server. */
    private static final int RECEIVE_BUFFER_BYTES = 64 * 1024;

    private static final int PASSWORD_BYTES = 16;

    /** A reply's error code, and what follows its header. */
    record Reply(int code, InputArchive body) {
        boolean ok() {
            return code == Code.OK.intValue();
        }

        <R extends Record> R into(R response) throws IOException {
            response.deserialize(body, "response");
            return response;
        }
    }

    private final Scene scene;
    private final Duration replyLimit;
    private final int session;
    private final Queue<Integer> unanswered = new ArrayDeque<>();
    private Socket socket = new Socket();
    private int timeoutMillis;
    private long id;
    private byte[] password = new byte[PASSWORD_BYTES];
    private long lastZxid;
    private int xid;
    private int server;
    private int connection;

    RawSession(Scene scene, Duration timeout, Duration replyLimit) {
        this.scene = scene;
        this.replyLimit = replyLimit;
        this.timeoutMillis = (int) timeout.toMillis();
        this.session = scene.sessions.incrementAndGet();
    }

    /** Opens or resumes the session over a new connection, and returns false if it has expired. */
    boolean connect(int next) throws IOException {
        detach().close();
        server = next;
        connection = scene.connections.incrementAndGet();
        socket.setTcpNoDelay(true);
        socket.setReceiveBufferSize(RECEIVE_BUFFER_BYTES);
        socket.setSoTimeout((int) replyLimit.toMillis());
        socket.connect(scene.servers.address(next), (int) replyLimit.toMillis());
        write(List.of(new ConnectRequest(0, lastZxid, timeoutMillis, id, password, false)));
        ConnectResponse response = new ConnectResponse();
        response.deserialize(readFrame(), "connect");
        if (response.getTimeOut() <= 0) {
            return false;
        }
        timeoutMillis = response.getTimeOut();
        id = response.getSessionId();
        password = response.getPasswd();
        return true;
    }

    /** Gives up the connection and its requests, and leaves it to the caller to close. */
    Socket detach() {
        Socket old = socket;
        socket = new Socket();
        unanswered.clear();
        return old;
    }

    void restartXids() {
        xid = 0;
    }

    void send(int type, Record request) throws IOException {
        unanswered.add(++xid);
        write(List.of(new RequestHeader(xid, type), request));
    }

    /** The reply to the oldest request. The session must set no watch, and send no ping before it. */
    Reply receive() throws IOException {
        InputArchive frame = readFrame();
        ReplyHeader header = new ReplyHeader();
        header.deserialize(frame, "header");
        int awaited = unanswered.remove();
        if (header.getXid() != awaited) {
            String what =
                    "session " + session + " awaited the reply to xid " + awaited + ", and got " + header.getXid();
            scene.recorder.event(Event.Type.STRAY_REPLY, server, what);
            throw new ProtocolException(what);
        }
        lastZxid = Math.max(lastZxid, header.getZxid());
        return new Reply(header.getErr(), frame);
    }

    Reply ask(int type, Record request) throws IOException {
        send(type, request);
        return receive();
    }

    void ping() throws IOException {
        write(List.of(new RequestHeader(ClientCnxn.PING_XID, OpCode.ping)));
    }

    /** Throws away up to this much of what has arrived, and does not wait. No reply can be received after it. */
    void discard(int bytes) throws IOException {
        socket.getInputStream()
                .skipNBytes(Math.min(bytes, socket.getInputStream().available()));
    }

    /** As the server granted it. */
    Duration timeout() {
        return Duration.ofMillis(timeoutMillis);
    }

    @Override
    public int session() {
        return session;
    }

    @Override
    public int connection() {
        return connection;
    }

    @Override
    public int server() {
        return server;
    }

    /** Leaves the session to expire. */
    @Override
    public void close() {
        try {
            detach().close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void write(List<Record> records) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        BinaryOutputArchive archive = BinaryOutputArchive.getArchive(bytes);
        archive.writeInt(0, "length");
        for (Record record : records) {
            record.serialize(archive, "record");
        }
        byte[] frame = bytes.toByteArray();
        ByteBuffer.wrap(frame).putInt(frame.length - Integer.BYTES);
        socket.getOutputStream().write(frame);
    }

    private InputArchive readFrame() throws IOException {
        DataInputStream in = new DataInputStream(socket.getInputStream());
        byte[] prefix = new byte[Integer.BYTES];
        in.readFully(prefix);
        int length = ByteBuffer.wrap(prefix).getInt();
        if (length < 0 || length > MAX_FRAME_BYTES) {
            throw new ProtocolException("a reply of " + length + " bytes");
        }
        byte[] frame = new byte[length];
        in.readFully(frame);
        return BinaryInputArchive.getArchive(new ByteArrayInputStream(frame));
    }
}
