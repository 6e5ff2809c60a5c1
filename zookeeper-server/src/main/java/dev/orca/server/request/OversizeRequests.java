package dev.orca.server.request;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Set;
import org.apache.jute.BinaryInputArchive;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.proto.ExistsRequest;
import org.apache.zookeeper.proto.RequestHeader;
import org.apache.zookeeper.server.Request;
import org.apache.zookeeper.server.RequestRecord;
import org.apache.zookeeper.server.ServerMetrics;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Answers one connection's requests that exceed {@code jute.maxbuffer}. ZooKeeper closes the connection, which fails
 * the session's other requests too, with an error that tells the client to try again.
 *
 * <p>Only the head of such a request is read into memory, and the rest is skipped. A read that ZooKeeper refuses with
 * {@code BadArguments} then takes its place, so the answer keeps the session's order and never involves the leader.
 *
 * <p>One thread at a time receives.
 */
public final class OversizeRequests {
    private static final Logger LOG = LoggerFactory.getLogger(OversizeRequests.class);
    private static final int MAX_EXCESS_BYTES = 64 << 20;
    private static final int HEAD_BYTES = Math.min(1024, BinaryInputArchive.maxBuffer);
    private static final int SHOWN_PATH_BYTES = 256;
    private static final int MULTI_HEADER_BYTES = 9;
    private static final String REFUSED_PATH = "\0";

    /** A client hears their errors. It would not notice that its watches or credentials were dropped. */
    private static final Set<Integer> ANSWERED = Set.of(
            OpCode.create,
            OpCode.create2,
            OpCode.createContainer,
            OpCode.createTTL,
            OpCode.setData,
            OpCode.setACL,
            OpCode.multi,
            OpCode.multiRead);

    private final Connection connection;

    /** The size of the request whose head is being read, or zero. */
    private int requestBytes;

    private int bytesToSkip;
    private int xid;

    public OversizeRequests(Connection connection) {
        this.connection = connection;
    }

    /** How much of a request of a session to read as if it were the whole. */
    public int bytesToRead(int announced) throws IOException {
        if (announced <= BinaryInputArchive.maxBuffer) {
            return announced;
        }
        if (announced - BinaryInputArchive.maxBuffer > MAX_EXCESS_BYTES) {
            throw new IOException("Len error: a request of %d bytes is more than %d over jute.maxbuffer=%d"
                    .formatted(announced, MAX_EXCESS_BYTES, BinaryInputArchive.maxBuffer));
        }
        requestBytes = announced;
        return HEAD_BYTES;
    }

    /** Takes what was read, and passes a whole request on. */
    public void receive(RequestHeader header, RequestRecord body) throws IOException {
        if (requestBytes == 0) {
            connection.receive(header, body);
        } else {
            refuse(header, body.readBytes());
        }
    }

    private void refuse(RequestHeader header, byte[] head) throws IOException {
        int type = header.getType();
        String request = Request.op2String(type) + " of " + requestBytes + " bytes";
        if (!ANSWERED.contains(type)) {
            throw new IOException("Len error: " + request + " is over jute.maxbuffer=" + BinaryInputArchive.maxBuffer);
        }
        boolean multi = type == OpCode.multi || type == OpCode.multiRead;
        LOG.warn(
                "Refusing {} {} \"{}\" on {}: it is over jute.maxbuffer={}",
                request,
                multi ? "that starts with" : "for",
                pathAt(head, multi ? MULTI_HEADER_BYTES : 0),
                connection,
                BinaryInputArchive.maxBuffer);
        xid = header.getXid();
        bytesToSkip = requestBytes - HEAD_BYTES;
        requestBytes = 0;
    }

    /** Short, and with nothing that could end the quotes or the line, or drive a terminal. */
    private static String pathAt(byte[] head, int offset) {
        int start = offset + Integer.BYTES;
        if (head.length < start) {
            return "";
        }
        int length = Math.max(0, ByteBuffer.wrap(head).getInt(offset));
        int shown = Math.min(length, Math.min(SHOWN_PATH_BYTES, head.length - start));
        String path = new String(head, start, shown, UTF_8).replaceAll("[\"\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]", "?");
        return shown < length ? path + "..." : path;
    }

    /** How many of the socket's next bytes are to be dropped. */
    public int bytesToSkip() {
        return bytesToSkip;
    }

    /** The answer waits for the last byte, since a client expects none to a request that it is still sending. */
    public void skipped(int bytes) throws IOException {
        ServerMetrics.getMetrics().BYTES_RECEIVED_COUNT.add(bytes);
        bytesToSkip -= bytes;
        if (bytesToSkip == 0) {
            connection.receive(
                    new RequestHeader(xid, OpCode.exists),
                    RequestRecord.fromRecord(new ExistsRequest(REFUSED_PATH, false)));
        }
    }
}
