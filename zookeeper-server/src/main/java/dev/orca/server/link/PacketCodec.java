package dev.orca.server.link;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.zookeeper.data.Id;
import org.apache.zookeeper.server.quorum.QuorumPacket;
import org.jspecify.annotations.Nullable;

/** ZooKeeper's packet format on Netty's buffers. Jute's own reader blocks, and the format has no length prefix. */
public final class PacketCodec {
    private static final int HEAD_BYTES = Integer.BYTES + Long.BYTES;
    private static final int MAX_IDS = 65_536;
    private static final int MAX_UTF8_BYTES_PER_CHAR = 3;

    private PacketCodec() {}

    public static void write(QuorumPacket packet, ByteBuf out) {
        out.writeInt(packet.getType()).writeLong(packet.getZxid());
        writeBytes(packet.getData(), out);
        List<Id> ids = packet.getAuthinfo();
        out.writeInt(ids == null ? -1 : ids.size());
        if (ids != null) {
            for (Id id : ids) {
                writeText(id.getScheme(), out);
                writeText(id.getId(), out);
            }
        }
    }

    /** Whether {@link #read} accepts these identities. A client can add any number, of any size. */
    public static boolean canCarry(@Nullable List<Id> ids) {
        if (ids == null) {
            return true;
        }
        long bytes = 0;
        for (Id id : ids) {
            bytes += mostBytes(id.getScheme()) + mostBytes(id.getId());
        }
        return ids.size() <= MAX_IDS && bytes <= Packets.MAX_DATA_BYTES;
    }

    private static long mostBytes(@Nullable String text) {
        return Integer.BYTES + (text == null ? 0 : (long) MAX_UTF8_BYTES_PER_CHAR * text.length());
    }

    /** Reads one packet, or nothing at all if it has not wholly arrived. */
    public static @Nullable QuorumPacket read(ByteBuf in) throws IOException {
        if (!isWhole(in)) {
            return null;
        }
        QuorumPacket packet = new QuorumPacket(in.readInt(), in.readLong(), readBytes(in), null);
        int count = in.readInt();
        if (count >= 0) {
            List<Id> ids = new ArrayList<>(count);
            for (int i = 0; i < count; i++) {
                ids.add(new Id(readText(in), readText(in)));
            }
            packet.setAuthinfo(ids);
        }
        return packet;
    }

    private static boolean isWhole(ByteBuf in) throws IOException {
        long end = skipBytes(in, (long) in.readerIndex() + HEAD_BYTES);
        if (end + Integer.BYTES > in.writerIndex()) {
            return false;
        }
        int count = in.getInt((int) end);
        if (count < -1 || count > MAX_IDS) {
            throw new IOException("packet names " + count + " identities; the limit is " + MAX_IDS);
        }
        end += Integer.BYTES;
        long idsStart = end;
        for (int i = 0; i < 2 * count && end <= in.writerIndex(); i++) {
            end = skipBytes(in, end);
            if (end - idsStart > Packets.MAX_DATA_BYTES) {
                throw new IOException("a packet's identities take over " + Packets.MAX_DATA_BYTES + " bytes");
            }
        }
        return end <= in.writerIndex();
    }

    /** The index after a length and its bytes, which is past the end if they have not all arrived. */
    private static long skipBytes(ByteBuf in, long at) throws IOException {
        if (at + Integer.BYTES > in.writerIndex()) {
            return at + Integer.BYTES;
        }
        int length = in.getInt((int) at);
        if (length < -1 || length > Packets.MAX_DATA_BYTES) {
            throw new IOException("packet field of " + length + " bytes; the limit is " + Packets.MAX_DATA_BYTES);
        }
        return at + Integer.BYTES + Math.max(0, length);
    }

    private static void writeText(@Nullable String text, ByteBuf out) {
        writeBytes(text == null ? null : text.getBytes(UTF_8), out);
    }

    private static void writeBytes(byte @Nullable [] bytes, ByteBuf out) {
        if (bytes == null) {
            out.writeInt(-1);
        } else {
            out.writeInt(bytes.length).writeBytes(bytes);
        }
    }

    private static @Nullable String readText(ByteBuf in) {
        byte[] bytes = readBytes(in);
        return bytes == null ? null : new String(bytes, UTF_8);
    }

    private static byte @Nullable [] readBytes(ByteBuf in) {
        int length = in.readInt();
        if (length < 0) {
            return null;
        }
        byte[] bytes = new byte[length];
        in.readBytes(bytes);
        return bytes;
    }
}
