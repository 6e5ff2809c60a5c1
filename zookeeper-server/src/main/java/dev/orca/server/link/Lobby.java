package dev.orca.server.link;

import dev.orca.server.exit.EssentialLoops;
import dev.orca.server.exit.Fatal;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.codec.LengthFieldBasedFrameDecoder;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One thread for the election connections of all servers that do not vote. ZooKeeper would spend two on each. */
public final class Lobby implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Lobby.class);

    /** ZooKeeper's. */
    private static final int MAX_MESSAGE_BYTES = 512 << 10;

    /** This server's end of one connection. It is called on the lobby's thread. */
    public interface Guest {
        void received(ByteBuffer message);

        @Nullable
        ByteBuffer nextToSend();

        void left();
    }

    private final EventLoopGroup loop = new EssentialLoops("orca-lobby", 1);

    /** @param input its buffer may have read ahead */
    public Seat admit(SocketChannel socket, InputStream input, Guest guest) throws IOException {
        ByteBuf readAhead = Unpooled.wrappedBuffer(Handshake.drain(input));
        Seat seat = new Seat(new NioSocketChannel(socket), guest, readAhead);
        seat.channel
                .pipeline()
                .addLast(
                        new LengthFieldBasedFrameDecoder(
                                Integer.BYTES + MAX_MESSAGE_BYTES, 0, Integer.BYTES, 0, Integer.BYTES),
                        seat);
        loop.register(seat.channel).addListener(registered -> {
            if (!registered.isSuccess()) {
                guest.left();
            }
        });
        return seat;
    }

    @Override
    public void close() {
        var unused = loop.shutdownGracefully(0, 0, TimeUnit.SECONDS);
    }

    /** One connection. Any thread may use it. */
    public final class Seat extends SimpleChannelInboundHandler<ByteBuf> {
        private final Channel channel;
        private final Guest guest;
        private final ByteBuf readAhead;

        private Seat(Channel channel, Guest guest, ByteBuf readAhead) {
            this.channel = channel;
            this.guest = guest;
            this.readAhead = readAhead;
        }

        /** The guest has something to send. */
        public void wake() {
            inLobby(this::send);
        }

        public void close() {
            inLobby(() -> {
                var unused = channel.close();
            });
        }

        private void inLobby(Runnable work) {
            try {
                loop.execute(work);
            } catch (RejectedExecutionException closed) {
                // Its end closes every connection.
            }
        }

        private void send() {
            for (ByteBuffer next; channel.isWritable() && (next = guest.nextToSend()) != null; ) {
                ByteBuf message = channel.alloc().directBuffer(Integer.BYTES + next.capacity());
                var unused = channel.writeAndFlush(
                        message.writeInt(next.capacity()).writeBytes(next.slice(0, next.capacity())),
                        channel.voidPromise());
            }
        }

        @Override
        public void channelActive(ChannelHandlerContext context) {
            context.pipeline().fireChannelRead(readAhead);
            send();
        }

        @Override
        protected void channelRead0(ChannelHandlerContext context, ByteBuf message) {
            guest.received(ByteBuffer.wrap(ByteBufUtil.getBytes(message)));
        }

        @Override
        public void channelWritabilityChanged(ChannelHandlerContext context) {
            wake();
        }

        @Override
        public void channelUnregistered(ChannelHandlerContext context) {
            guest.left();
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            Fatal.exitIfOutOfMemory(cause);
            LOG.info("Closing the election connection from {}: {}", channel.remoteAddress(), cause.toString());
            close();
        }
    }
}
