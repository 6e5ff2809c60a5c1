package dev.orca.server.link;

import dev.orca.core.wire.Packet;
import dev.orca.server.engine.Chores;
import dev.orca.server.engine.Engine;
import dev.orca.server.exit.Fatal;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundBuffer;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.util.ReferenceCountUtil;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A plain socket, moved onto the engine's loop, so that no packet changes threads. */
final class ChannelLink extends SocketLink {
    private static final Logger LOG = LoggerFactory.getLogger(ChannelLink.class);

    /** The largest that Netty keeps at hand for each thread. */
    private static final int CHUNK_BYTES = 32 << 10;

    private static final int PACKET_HEAD_BYTES = 20;

    private final SocketChannel socket;
    private final Channel channel;
    private final byte[] readAhead;

    private @Nullable ByteBuf chunk;
    private boolean unflushed;
    private long receivedBytes;

    /** @param handshakeInput its buffer may have read ahead */
    ChannelLink(SocketChannel socket, InputStream handshakeInput, Engine engine) throws IOException {
        super(engine);

        this.socket = socket;
        this.readAhead = Handshake.drain(handshakeInput);
        this.channel = new NioSocketChannel(socket);
        channel.config().setAutoRead(false);
        engine.post(() -> {
            // On the loop, registration is immediate.
            if (!engine.loop().register(channel).isSuccess()) {
                close("the socket was closed before it could be used");
            }
            channel.closeFuture().addListener(unused -> dropChunk());
        });
    }

    @Override
    protected void startReading(Receiver receiver) {
        if (channel.isRegistered()) {
            channel.pipeline().addLast(new Reader(receiver));
            channel.config().setAutoRead(true);
            channel.pipeline().fireChannelRead(Unpooled.wrappedBuffer(readAhead));
        }
        if (!channel.isActive()) {
            close("the other side closed the connection");
        }
    }

    @Override
    public void send(Packet packet) {
        int bytes = PACKET_HEAD_BYTES + packet.dataBytes();
        if (chunk != null && chunk.writableBytes() < bytes) {
            writeChunk();
        }
        if (!isClosed()) {
            if (chunk == null) {
                chunk = channel.alloc().directBuffer(Math.max(CHUNK_BYTES, bytes));
            }
            PacketCodec.write(packet, chunk);
        }
    }

    private void writeChunk() {
        ByteBuf full = chunk;
        if (full != null) {
            chunk = null;
            unflushed = true;
            var unused = channel.write(full, channel.voidPromise());
        }
    }

    private void dropChunk() {
        ReferenceCountUtil.release(chunk);
        chunk = null;
    }

    @Override
    public void flush() {
        writeChunk();
        if (unflushed) {
            unflushed = false;
            channel.flush();
        }
    }

    @Override
    public boolean hasRoom() {
        if (!channel.isWritable()) {
            flush();
        }
        return channel.isWritable();
    }

    @Override
    public long queuedBytes() {
        ChannelOutboundBuffer unsent = channel.unsafe().outboundBuffer();
        return unsent == null ? 0 : unsent.totalPendingWriteBytes();
    }

    @Override
    public void stream(Payload payload, Runnable sent) {
        flush();
        Chores.aside(() -> write(payload, new ChannelOutput(), sent));
    }

    @Override
    public long receivedBytes() {
        return receivedBytes;
    }

    @Override
    public void pause(boolean paused) {
        if (channel.config().isAutoRead() == paused) {
            channel.config().setAutoRead(!paused);
        }
    }

    @Override
    protected void closeSocket() {
        if (channel.isRegistered() && !engine.loop().isShuttingDown()) {
            var unused = channel.close();
            return;
        }
        try {
            socket.close();
        } catch (IOException e) {
            LOG.debug("Could not close {}", socket, e);
        }
    }

    /** Makes the next piece while the socket takes the last. */
    private final class ChannelOutput extends OutputStream {
        private ChannelFuture last = channel.newSucceededFuture();

        @Override
        public void write(int oneByte) throws IOException {
            write(new byte[] {(byte) oneByte}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            flush();
            last = channel.writeAndFlush(channel.alloc().directBuffer(length).writeBytes(bytes, offset, length));
        }

        @Override
        public void flush() throws IOException {
            if (!last.awaitUninterruptibly().isSuccess()) {
                throw new IOException("the connection ended during the snapshot", last.cause());
            }
        }
    }

    private final class Reader extends ByteToMessageDecoder {
        private final Receiver receiver;

        Reader(Receiver receiver) {
            this.receiver = receiver;
        }

        @Override
        public void channelRead(ChannelHandlerContext context, Object bytes) throws Exception {
            receivedBytes += ((ByteBuf) bytes).readableBytes();
            super.channelRead(context, bytes);
        }

        @Override
        protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> unused) throws IOException {
            // Apart from the event, so that a malformed packet ends only this link.
            List<Packet> packets = new ArrayList<>();
            for (Packet packet = PacketCodec.read(in); packet != null; packet = PacketCodec.read(in)) {
                packets.add(packet);
            }
            if (!packets.isEmpty()) {
                engine.execute(() -> {
                    for (Packet packet : packets) {
                        deliver(receiver, packet);
                    }
                });
            }
        }

        @Override
        public void channelReadComplete(ChannelHandlerContext context) {
            // Not passed up: the decoder would ask for more while paused, as it sees no output from us.
            discardSomeReadBytes();
        }

        @Override
        public void channelWritabilityChanged(ChannelHandlerContext context) {
            if (context.channel().isWritable()) {
                engine.wake();
            }
        }

        @Override
        public void channelInactive(ChannelHandlerContext context) throws Exception {
            super.channelInactive(context);
            close("the other side closed the connection");
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            Fatal.exitIfOutOfMemory(cause);
            close(String.valueOf(cause));
        }
    }
}
