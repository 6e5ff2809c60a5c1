package dev.orca.server.request;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.util.function.BooleanSupplier;

/**
 * Turns a TLS client away at its first bytes if the server does not serve and handshakes crowd. ZooKeeper would close
 * the connection too, but after the handshake, and the client would pay for another. Without a crowd the handshake is
 * done, since a health check may want to send a four-letter word.
 */
public final class FutileHandshakes extends ChannelInboundHandlerAdapter {
    private static final byte TLS_HANDSHAKE_RECORD = 22;

    private final Handshakes handshakes;
    private final BooleanSupplier serving;

    public FutileHandshakes(Handshakes handshakes, BooleanSupplier serving) {
        this.handshakes = handshakes;
        this.serving = serving;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        if (message instanceof ByteBuf bytes && isTls(bytes) && !serving.getAsBoolean() && handshakes.crowded()) {
            bytes.release();
            var unused = context.close();
        } else {
            context.pipeline().remove(this);
            context.fireChannelRead(message);
        }
    }

    private static boolean isTls(ByteBuf first) {
        return first.isReadable() && first.getByte(first.readerIndex()) == TLS_HANDSHAKE_RECORD;
    }
}
