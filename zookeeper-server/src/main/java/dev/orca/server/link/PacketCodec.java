package dev.orca.server.link;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orca.core.wire.Packet;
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

    public static void write(Packet packet, ByteBuf out) {
        out.writeInt(packet.type()).writeLong(packet.zxid());
        writeBytes(packet.data(), out);
        List<Packet.Identity> ids = packet.identities();
        out.writeInt(ids == null ? -1 : ids.size());
        if (ids != null) {
            for (Packet.Identity id : ids) {
                writeText(id.scheme(), out);
                writeText(id.id(), out);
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
        return ids.size() <= MAX_IDS && bytes <= Limits.MAX_DATA_BYTES;
    }

    private static long mostBytes(@Nullable String text) {
        return Integer.BYTES + (text == null ? 0 : (long) MAX_UTF8_BYTES_PER_CHAR * text.length());
    }

    /** Reads one packet, or nothing at all if it has not wholly arrived. */
    public static @Nullable Packet read(ByteBuf in) throws IOException {
        if (!isWhole(in)) {
            return null;
        }
        return new Packet(in.readInt(), in.readLong(), readBytes(in), readIdentities(in));
    }

    private static @Nullable List<Packet.Identity> readIdentities(ByteBuf in) {
        int count = in.readInt();
        if (count < 0) {
            return null;
        }
        List<Packet.Identity> ids = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            ids.add(new Packet.Identity(readText(in), readText(in)));
        }
        return ids;
    }

    public static QuorumPacket toJute(Packet packet) {
        return new QuorumPacket(packet.type(), packet.zxid(), packet.data(), toJute(packet.identities()));
    }

    public static Packet fromJute(QuorumPacket packet) {
        return new Packet(packet.getType(), packet.getZxid(), packet.getData(), fromJute(packet.getAuthinfo()));
    }

    public static @Nullable List<Id> toJute(@Nullable List<Packet.Identity> identities) {
        if (identities == null) {
            return null;
        }
        List<Id> ids = new ArrayList<>(identities.size());
        identities.forEach(identity -> ids.add(new Id(identity.scheme(), identity.id())));
        return ids;
    }

    public static @Nullable List<Packet.Identity> fromJute(@Nullable List<Id> ids) {
        if (ids == null) {
            return null;
        }
        List<Packet.Identity> identities = new ArrayList<>(ids.size());
        ids.forEach(id -> identities.add(new Packet.Identity(id.getScheme(), id.getId())));
        return identities;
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
            if (end - idsStart > Limits.MAX_DATA_BYTES) {
                throw new IOException("a packet's identities take over " + Limits.MAX_DATA_BYTES + " bytes");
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
        if (length < -1 || length > Limits.MAX_DATA_BYTES) {
            throw new IOException("packet field of " + length + " bytes; the limit is " + Limits.MAX_DATA_BYTES);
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
