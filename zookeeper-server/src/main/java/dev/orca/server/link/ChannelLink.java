package dev.orca.server.link;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.EventLoop;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.SocketChannel;
import java.util.List;
import org.apache.zookeeper.server.quorum.QuorumPacket;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A plain socket, moved onto the event loop that also serves clients, so that no packet changes threads. */
final class ChannelLink extends Link {
    private static final Logger LOG = LoggerFactory.getLogger(ChannelLink.class);
    private static final int CHUNK_BYTES = 64 * 1024;

    private final SocketChannel socket;
    private final InputStream handshakeInput;
    private final EventLoop loop;
    /** Set on the event loop, once registered. */
    private volatile @Nullable Channel channel;

    ChannelLink(SocketChannel socket, InputStream handshakeInput, EventLoop loop) {
        this.socket = socket;
        this.handshakeInput = handshakeInput;
        this.loop = loop;
    }

    @Override
    public void start(Receiver receiver) throws IOException {
        // The handshake's buffer may have read ahead.
        ByteArrayOutputStream readAhead = new ByteArrayOutputStream();
        for (int count = handshakeInput.available(); count > 0; count = handshakeInput.available()) {
            readAhead.write(handshakeInput.readNBytes(count));
        }
        Channel adopted = new NioSocketChannel(socket);
        adopted.pipeline().addLast(new Reader(receiver));
        loop.execute(() -> {
            // On the loop, registration is immediate, and so these bytes come before any that the loop reads.
            if (!loop.register(adopted).isSuccess()) {
                close("the socket was closed before it could be used");
                return;
            }
            channel = adopted;
            adopted.pipeline().fireChannelRead(Unpooled.wrappedBuffer(readAhead.toByteArray()));
            flush();
            if (isClosed()) {
                closeSocket();
            }
        });
    }

    @Override
    public void flush() {
        Channel out = channel;
        while (out != null && hasQueued() && out.isWritable()) {
            // With room for the packet that crosses the line, or the whole chunk would be copied to grow it.
            ByteBuf chunk = out.alloc().directBuffer((int) Math.min(2 * CHUNK_BYTES, Math.max(0, queuedBytes())));
            QuorumPacket packet;
            while (chunk.readableBytes() < CHUNK_BYTES && (packet = nextQueued()) != null) {
                PacketCodec.write(packet, chunk);
            }
            var unused = out.writeAndFlush(chunk, out.voidPromise());
        }
    }

    @Override
    public void pause(boolean paused) {
        Channel in = channel;
        if (in != null && in.config().isAutoRead() == paused) {
            in.config().setAutoRead(!paused);
        }
    }

    @Override
    protected void closeSocket() {
        Channel open = channel;
        if (open != null && !loop.isShuttingDown()) {
            var unused = open.close();
            return;
        }
        try {
            socket.close();
        } catch (IOException e) {
            LOG.debug("Could not close {}", socket, e);
        }
    }

    private final class Reader extends ByteToMessageDecoder {
        private final Receiver receiver;

        Reader(Receiver receiver) {
            this.receiver = receiver;
        }

        @Override
        protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> unused) throws IOException {
            for (QuorumPacket packet = PacketCodec.read(in); packet != null; packet = PacketCodec.read(in)) {
                deliver(receiver, packet);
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
                loop.execute(ChannelLink.this::flush);
            }
        }

        @Override
        public void channelInactive(ChannelHandlerContext context) throws Exception {
            super.channelInactive(context);
            close("the other side closed the connection");
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            close(String.valueOf(cause));
        }
    }
}
