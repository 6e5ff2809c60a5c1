package dev.orca.bench.stress;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import java.nio.ByteBuffer;

/** Passes on the first bytes of each message once all of it has come, so that a crowd's replies need no memory. */
final class MessageHeads extends SimpleChannelInboundHandler<ByteBuf> {
    /** Enough for the answer to a handshake. */
    private static final int HEAD_BYTES = 64;

    private ByteBuffer head = ByteBuffer.allocate(HEAD_BYTES);
    private int lengthBytesSeen;
    private int left;

    @Override
    protected void channelRead0(ChannelHandlerContext context, ByteBuf in) {
        while (in.isReadable()) {
            if (lengthBytesSeen < Integer.BYTES) {
                left = left << Byte.SIZE | in.readUnsignedByte();
                lengthBytesSeen++;
                continue;
            }
            int taken = Math.min(left, in.readableBytes());
            head.put(in.nioBuffer(in.readerIndex(), Math.min(taken, head.remaining())));
            in.skipBytes(taken);
            left -= taken;
            if (left == 0) {
                context.fireChannelRead(head.flip());
                head = ByteBuffer.allocate(HEAD_BYTES);
                lengthBytesSeen = 0;
            }
        }
    }
}
