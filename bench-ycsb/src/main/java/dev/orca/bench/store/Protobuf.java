package dev.orca.bench.store;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The few steps of Protocol Buffers that {@link EtcdStore} needs. Its messages hold only integers and bytes. */
final class Protobuf {
    private static final int LENGTH_DELIMITED = 2;

    private Protobuf() {}

    static ByteBuf append(ByteBuf message, int number, ByteBuf value) {
        writeVarint(message, (number << 3) | LENGTH_DELIMITED);
        writeVarint(message, value.readableBytes());
        return message.writeBytes(value);
    }

    static ByteBuf append(ByteBuf message, int number, int value) {
        writeVarint(message, number << 3);
        writeVarint(message, value);
        return message;
    }

    /** The first field of bytes with that number. */
    static byte @Nullable [] field(byte[] message, int number) {
        List<byte[]> all = fields(message, number);
        return all.isEmpty() ? null : all.get(0);
    }

    static List<byte[]> fields(byte[] message, int number) {
        List<byte[]> found = new ArrayList<>();
        ByteBuf in = Unpooled.wrappedBuffer(message);
        while (in.isReadable()) {
            long tag = readVarint(in);
            long integerOrLength = readVarint(in);
            if ((tag & 7) == LENGTH_DELIMITED) {
                ByteBuf value = in.readSlice((int) integerOrLength);
                if ((tag >> 3) == number) {
                    found.add(ByteBufUtil.getBytes(value));
                }
            }
        }
        return found;
    }

    private static void writeVarint(ByteBuf out, int value) {
        int rest = value;
        for (; rest >= 0x80; rest >>= 7) {
            out.writeByte(rest | 0x80);
        }
        out.writeByte(rest);
    }

    private static long readVarint(ByteBuf in) {
        long value = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = in.readByte();
            value |= (long) (next & 0x7f) << shift;
            if (next >= 0) {
                return value;
            }
        }
    }
}
