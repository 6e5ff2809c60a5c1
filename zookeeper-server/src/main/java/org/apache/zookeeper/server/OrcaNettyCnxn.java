package org.apache.zookeeper.server;

import dev.orca.server.exit.Fatal;
import dev.orca.server.link.Records;
import dev.orca.server.request.Connection;
import dev.orca.server.request.FutileHandshakes;
import dev.orca.server.request.Gated;
import dev.orca.server.request.Handshakes;
import dev.orca.server.request.OutputGate;
import dev.orca.server.request.OversizeRequests;
import dev.orca.server.request.Patrol;
import dev.orca.server.request.Portable;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelException;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelOption;
import io.netty.channel.ChannelOutboundBuffer;
import io.netty.channel.nio.AbstractNioChannel.NioUnsafe;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.concurrent.FastThreadLocal;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.jute.Record;
import org.apache.zookeeper.data.Stat;
import org.apache.zookeeper.proto.ReplyHeader;
import org.apache.zookeeper.proto.RequestHeader;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A Netty connection that forwards to a {@link Connection}. Made on its event loop. Internal to Orca. */
@NullMarked
final class OrcaNettyCnxn extends NettyServerCnxn implements Portable {
    private static final Logger LOG = LoggerFactory.getLogger(OrcaNettyCnxn.class);
    private static final FastThreadLocal<Patrol> PATROL_OF_LOOP = new FastThreadLocal<>();

    private final Channel channel;
    private final Patrol patrol;
    private final Connection connection;
    private final OversizeRequests oversize;
    private final NettyServerCnxnFactory port;

    private volatile @Nullable OutputGate outputs;

    OrcaNettyCnxn(Channel channel, @Nullable ZooKeeperServer server, NettyServerCnxnFactory factory) {
        super(channel, server, factory);
        this.channel = channel;
        this.port = factory;
        if (!PATROL_OF_LOOP.isSet()) {
            PATROL_OF_LOOP.set(new Patrol(channel.eventLoop()));
        }
        this.patrol = PATROL_OF_LOOP.get();
        this.outputs = Gated.outputsOf(server);
        this.connection = new Connection(new ChannelTransport(), outputs, patrol);
        this.oversize = new OversizeRequests(connection);
        if (Boolean.getBoolean("zookeeper.clientTcpKeepAlive")) {
            setOption(ChannelOption.SO_KEEPALIVE, true);
        }
        if (!isZKServerRunning()) {
            channel.pipeline().addFirst(new FutileHandshakes(Handshakes.OF_PROCESS, this::isZKServerRunning));
        }
        connection.open();
    }

    /** Stands in for the superclass's call of {@code processPacket}. */
    static void receive(ZooKeeperServer server, ServerCnxn from, RequestHeader header, RequestRecord body)
            throws IOException {
        if (from instanceof OrcaNettyCnxn orca) {
            orca.oversize.receive(header, body);
        } else {
            server.processPacket(from, header, body);
        }
    }

    /** Stands in for the superclass's reading of a request's length. */
    static int length(ByteBuffer prefix, NettyServerCnxn from) throws IOException {
        int announced = prefix.getInt();
        return from instanceof OrcaNettyCnxn orca && from.getSessionId() != 0
                ? orca.oversize.bytesToRead(announced)
                : announced;
    }

    /** Stands in for the superclass's test for more input. */
    static boolean hasInput(ByteBuf input, NettyServerCnxn from) throws IOException {
        if (from instanceof OrcaNettyCnxn orca && orca.oversize.bytesToSkip() > 0) {
            int bytes = Math.min(orca.oversize.bytesToSkip(), input.readableBytes());
            input.skipBytes(bytes);
            orca.oversize.skipped(bytes);
        }
        return input.isReadable();
    }

    /** Stands in for the line that the factory logs before it closes a connection that has failed. */
    static void failed(Logger log, String message, Throwable cause) {
        Fatal.exitIfOutOfMemory(cause);
        log.warn(message, cause);
    }

    @Override
    public int sendResponse(
            ReplyHeader header,
            @Nullable Record body,
            String tag,
            @Nullable String cacheKey,
            @Nullable Stat stat,
            int opCode)
            throws IOException {
        return OrcaReplies.send(this, connection, header, body)
                ? 0
                : super.sendResponse(header, body, tag, cacheKey, stat, opCode);
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // ZooKeeper's signal is this very buffer.
    public void sendBuffer(ByteBuffer... buffers) {
        if (buffers.length == 1 && buffers[0] == ServerCnxnFactory.closeConn) {
            disconnectReason = DisconnectReason.CLIENT_CLOSED_CONNECTION;
            connection.finish();
        } else {
            connection.send(buffers);
        }
    }

    @Override
    protected byte[] serializeRecord(Record record) {
        return Records.serialise(record);
    }

    @Override
    public void close(DisconnectReason reason) {
        if (reason == DisconnectReason.CLOSE_CONNECTION_COMMAND) {
            // The end of a four-letter word's answer.
            disconnectReason = reason;
            connection.finish();
        } else {
            super.close(reason);
        }
    }

    /** The superclass closes the socket only after a flush, which a client that does not read never allows. */
    @Override
    public void close() {
        if (connection.abandon(disconnectReason)) {
            setOption(ChannelOption.SO_LINGER, 0);
        }
        super.close();
        patrol.later(() -> {
            if (channel.isOpen()) {
                setOption(ChannelOption.SO_LINGER, 0);
                // Past TLS, which has a last message of its own to flush.
                channel.unsafe().close(channel.voidPromise());
            }
        });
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
    public Connection connection() {
        return connection;
    }

    @Override
    public void bindTo(ZooKeeperServer server, OutputGate gate) {
        OrcaFields.setServer(this, server);
        outputs = gate;
        // Later, since JMX takes longer over a connection than all the rest of a handover does.
        var unused = channel.eventLoop().schedule(() -> patrol.runInTurn(this::renewBean), 1, TimeUnit.SECONDS);
    }

    /** The old one is listed under the last role's server, and keeps that from being collected. */
    private void renewBean() {
        if (isStale()) {
            // The session's next connection may have the bean's name by now.
            return;
        }
        port.unregisterConnection(this);
        port.registerConnection(this);
        if (isStale()) {
            port.unregisterConnection(this);
        }
    }

    @Override
    public void enableRecv() {
        connection.resume();
    }

    private <T> void setOption(ChannelOption<T> option, T value) {
        try {
            channel.config().setOption(option, value);
        } catch (ChannelException e) {
            LOG.debug("The socket is already closed", e);
        }
    }

    private final class ChannelTransport extends OrcaTransport {
        private boolean stopped;

        ChannelTransport() {
            super(OrcaNettyCnxn.this);
        }

        @Override
        long sentBytes() {
            return connection.sentBytes();
        }

        @Override
        public boolean write(List<ByteBuffer[]> parts, int bytes, int messages) {
            ByteBuf out = channel.alloc().directBuffer(bytes);
            for (ByteBuffer[] message : parts) {
                for (ByteBuffer part : message) {
                    out.writeBytes(part);
                }
            }
            for (int i = 0; i < messages; i++) {
                packetSent();
            }
            ChannelFuture written = channel.writeAndFlush(out);
            if (channel.isWritable()) {
                return true;
            }
            written.addListener(unused -> patrol.later(Fatal.guarded(connection::drained)));
            return false;
        }

        @Override
        public void sendLater(Runnable task) {
            patrol.later(task);
        }

        @Override
        public void sendInTurn(Runnable task) {
            patrol.writeInTurn(task);
        }

        @Override
        public void announceInTurn(Runnable task) {
            patrol.announceInTurn(task);
        }

        @Override
        public void stopReading() {
            stopped = true;
            OrcaNettyCnxn.super.disableRecv(false);
        }

        @Override
        public void startReading() {
            stopped = false;
            OrcaNettyCnxn.super.enableRecv();
            if (stopped) {
                // The requests that were queued have stopped us again, and ZooKeeper has turned reading on regardless.
                channel.config().setAutoRead(false);
            }
        }

        @Override
        public long pushUnsent() {
            ChannelOutboundBuffer unsent = channel.unsafe().outboundBuffer();
            if (unsent == null || unsent.isEmpty()) {
                return 0;
            }
            if (channel.unsafe() instanceof NioUnsafe socket) {
                socket.forceFlush();
            }
            return unsent.totalPendingWriteBytes() - unsent.currentProgress();
        }

        @Override
        public boolean inHandshakeCrowd() {
            return channel.pipeline().get(SslHandler.class) != null && Handshakes.OF_PROCESS.crowded();
        }

        @Override
        public boolean isOpen() {
            return channel.isOpen();
        }

        @Override
        public void closeWhenSent() {
            OrcaNettyCnxn.super.close();
        }
    }
}
