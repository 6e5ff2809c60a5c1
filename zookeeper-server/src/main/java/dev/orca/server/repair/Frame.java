package dev.orca.server.repair;

import dev.orca.core.repair.Message;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * A piece of a repair message, shaped so that ZooKeeper's election reads it as a vote in an unknown state and drops it.
 *
 * @param exchange chosen by the asking server, and repeated in the answer
 * @param readsLineage false if the sender would take a status with a lineage for malformed
 */
public record Frame(long exchange, boolean answer, boolean readsLineage, int index, int count, ByteBuffer payload) {
    /** Half of what an election connection allows. */
    static final int MAX_PAYLOAD_BYTES = 256 << 10;
    /** So a message holds at most 16 MB. */
    static final int MAX_COUNT = 64;

    private static final int MAGIC = 0x4f524341;
    private static final int VERSION = 1;
    private static final int CHECKSUM_AT = 28;
    private static final int READS_LINEAGE_AT = 32;
    /** A vote's fixed part. Its last bytes stay zero, which tells ZooKeeper that no configuration follows. */
    private static final int HEADER_BYTES = 44;

    /** Tells a frame from a vote. */
    public static boolean isFrame(ByteBuffer message) {
        return message.capacity() >= HEADER_BYTES && message.getInt(0) == MAGIC;
    }

    /** The one frame of a question. */
    public static byte[] of(long exchange, Message question) throws IOException {
        return split(exchange, false, MessageCodec.encode(question)).get(0);
    }

    static List<byte[]> split(long exchange, boolean answer, byte[] message) throws IOException {
        int count = Math.max(1, (message.length + MAX_PAYLOAD_BYTES - 1) / MAX_PAYLOAD_BYTES);
        if (count > MAX_COUNT) {
            throw new IOException("a repair message cannot hold " + message.length + " bytes");
        }
        List<byte[]> frames = new ArrayList<>();
        for (int index = 0; index < count; index++) {
            int offset = index * MAX_PAYLOAD_BYTES;
            int length = Math.min(MAX_PAYLOAD_BYTES, message.length - offset);
            ByteBuffer frame = ByteBuffer.allocate(HEADER_BYTES + length);
            frame.putInt(MAGIC).putInt(VERSION).putLong(exchange).putInt(answer ? 1 : 0);
            frame.putInt(index).putInt(count).put(HEADER_BYTES, message, offset, length);
            frame.put(READS_LINEAGE_AT, (byte) 1);
            frames.add(frame.putInt(CHECKSUM_AT, checksum(frame.array())).array());
        }
        return frames;
    }

    static Frame parse(byte[] frame) throws IOException {
        ByteBuffer in = ByteBuffer.wrap(frame);
        if (!isFrame(in) || in.getInt(4) != VERSION) {
            throw new IOException("not a repair frame of version " + VERSION);
        }
        if (in.getInt(CHECKSUM_AT) != checksum(frame)) {
            throw new IOException("a repair frame fails its checksum");
        }
        int index = in.getInt(20);
        int count = in.getInt(24);
        if (index < 0 || index >= count || count > MAX_COUNT || frame.length > HEADER_BYTES + MAX_PAYLOAD_BYTES) {
            throw new IOException("a repair frame is out of bounds");
        }
        return new Frame(
                in.getLong(8),
                in.getInt(16) != 0,
                in.get(READS_LINEAGE_AT) != 0,
                index,
                count,
                in.position(HEADER_BYTES).slice());
    }

    private static int checksum(byte[] frame) {
        CRC32C crc = new CRC32C();
        crc.update(frame, 0, CHECKSUM_AT);
        crc.update(frame, CHECKSUM_AT + Integer.BYTES, frame.length - CHECKSUM_AT - Integer.BYTES);
        return (int) crc.getValue();
    }
}
