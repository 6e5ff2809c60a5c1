package org.apache.zookeeper.server;

import dev.orca.server.request.Connection;
import dev.orca.server.request.Gated;
import dev.orca.server.request.OutputGate;
import dev.orca.server.request.OversizeRequests;
import dev.orca.server.request.Patrol;
import java.io.IOException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.Arrays;
import java.util.List;
import org.apache.jute.Record;
import org.apache.zookeeper.data.Stat;
import org.apache.zookeeper.proto.ReplyHeader;
import org.apache.zookeeper.proto.RequestHeader;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A connection of the NIO factory that forwards to a {@link Connection}. ZooKeeper's own queue has no limit, so it gets
 * one write at a time. Internal to Orca.
 */
@NullMarked
final class OrcaNioCnxn extends NIOServerCnxn implements Gated {
    private static final Logger LOG = LoggerFactory.getLogger(OrcaNioCnxn.class);
    private static final ByteBuffer[] NOTHING = {};
    private static final int SKIPPED_AT_ONCE_BYTES = 64 << 10;

    private final SocketChannel socket;
    private final SelectionKey key;
    private final NIOServerCnxnFactory factory;
    private final Connection connection;
    private final OversizeRequests oversize;
    private final @Nullable OutputGate outputs;
    /** Keeps the patrol and ZooKeeper's workers from writing at once. */
    private final Object writing = new Object();

    private volatile ByteBuffer[] unsent = NOTHING;
    /** Guarded by {@link #writing}. */
    private boolean writeEnded;

    OrcaNioCnxn(
            @Nullable ZooKeeperServer server,
            SocketChannel socket,
            SelectionKey key,
            NIOServerCnxnFactory factory,
            NIOServerCnxnFactory.SelectorThread selector,
            Patrol patrol)
            throws IOException {
        super(server, socket, key, factory, selector);
        this.socket = socket;
        this.key = key;
        this.factory = factory;
        this.outputs = Gated.outputsOf(server);
        this.connection = new Connection(new QueueTransport(), outputs, patrol);
        this.oversize = new OversizeRequests(connection);
        connection.open();
    }

    /** Stands in for the superclass's reading of a request's length. */
    static int length(ByteBuffer prefix, NIOServerCnxn from) throws IOException {
        int announced = prefix.getInt();
        return from instanceof OrcaNioCnxn orca && from.getSessionId() != 0
                ? orca.oversize.bytesToRead(announced)
                : announced;
    }

    /** Stands in for the superclass's first read from a socket that is ready. */
    static int read(SocketChannel socket, ByteBuffer into, NIOServerCnxn from) throws IOException {
        if (!(from instanceof OrcaNioCnxn orca) || orca.oversize.bytesToSkip() == 0) {
            return socket.read(into);
        }
        int bytes = socket.read(ByteBuffer.allocate(Math.min(orca.oversize.bytesToSkip(), SKIPPED_AT_ONCE_BYTES)));
        if (bytes > 0) {
            orca.oversize.skipped(bytes);
        }
        return bytes;
    }

    @Override
    protected void readRequest() throws IOException {
        RequestHeader header = new RequestHeader();
        ByteBufferInputStream.byteBuffer2Record(incomingBuffer, header);
        oversize.receive(header, RequestRecord.fromBytes(incomingBuffer.slice()));
    }

    @Override
    public int sendResponse(
            ReplyHeader header,
            @Nullable Record body,
            String tag,
            @Nullable String cacheKey,
            @Nullable Stat stat,
            int opCode) {
        return OrcaReplies.send(this, connection, header, body)
                ? 0
                : super.sendResponse(header, body, tag, cacheKey, stat, opCode);
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // ZooKeeper's signal is this very buffer.
    public void sendBuffer(ByteBuffer... buffers) {
        if (buffers.length == 1 && buffers[0] == ServerCnxnFactory.closeConn) {
            connection.finish();
        } else {
            connection.send(buffers);
        }
    }

    /** Writes a piece of a four-letter word's answer. A client that still takes them must not expire. */
    @Override
    void sendBufferSync(ByteBuffer piece) {
        super.sendBufferSync(piece);
        super.packetSent();
        keepFromExpiring();
    }

    @Override
    void handleWrite(SelectionKey ready) throws IOException {
        boolean ended;
        synchronized (writing) {
            writeEnded = false;
            super.handleWrite(ready);
            ended = writeEnded;
        }
        if (ended) {
            unsent = NOTHING;
            connection.drained();
        }
    }

    /** The superclass calls it at the end of each write, however many messages that held. */
    @Override
    protected void packetSent() {
        writeEnded = true;
    }

    @Override
    public void close(DisconnectReason reason) {
        try {
            if (connection.abandon(reason)) {
                socket.setOption(StandardSocketOptions.SO_LINGER, 0);
            }
        } catch (IOException e) {
            LOG.debug("The socket is already closed", e);
        }
        super.close(reason);
        // A closed connection stays in the heap for as long as the log's tail has one of its requests.
        synchronized (writing) {
            unsent = NOTHING;
            OrcaFields.outgoingOf(this).clear();
        }
    }

    @Override
    public void disableRecv(boolean wait) {
        connection.pause();
    }

    @Override
    public @Nullable OutputGate outputs() {
        return outputs;
    }

    @Override
    public void enableRecv() {
        connection.resume();
    }

    private void keepFromExpiring() {
        if (socket.isOpen()) {
            factory.touchCnxn(this);
        }
    }

    private final class QueueTransport extends OrcaTransport {
        QueueTransport() {
            super(OrcaNioCnxn.this);
        }

        @Override
        long sentBytes() {
            return connection.sentBytes();
        }

        @Override
        public boolean write(List<ByteBuffer[]> parts, int bytes, int messages) {
            ByteBuffer[] buffers = parts.size() == 1
                    ? parts.get(0)
                    : parts.stream().flatMap(Arrays::stream).toArray(ByteBuffer[]::new);
            for (int i = 0; i < messages; i++) {
                OrcaNioCnxn.super.packetSent();
            }
            unsent = buffers;
            OrcaNioCnxn.super.sendBuffer(buffers);
            return false;
        }

        @Override
        public void sendLater(Runnable task) {
            task.run();
        }

        @Override
        public void sendInTurn(Runnable task) {
            task.run();
        }

        @Override
        public void stopReading() {
            OrcaNioCnxn.super.disableRecv(false);
        }

        @Override
        public void startReading() {
            OrcaNioCnxn.super.enableRecv();
        }

        @Override
        public long pushUnsent() {
            if (unsent.length == 0) {
                return 0;
            }
            try {
                handleWrite(key);
            } catch (IOException e) {
                LOG.debug("Closing {}", this, e);
                close(DisconnectReason.IO_EXCEPTION);
            }
            synchronized (writing) {
                return Arrays.stream(unsent).mapToLong(ByteBuffer::remaining).sum();
            }
        }

        @Override
        public void touchSession() {
            super.touchSession();
            keepFromExpiring();
        }

        /** A four-letter word cancels the key, and writes by itself under the factory's own expiry. */
        @Override
        public boolean isOpen() {
            return key.isValid();
        }

        @Override
        public void closeWhenSent() {
            OrcaNioCnxn.super.sendBuffer(ServerCnxnFactory.closeConn);
        }
    }
}
