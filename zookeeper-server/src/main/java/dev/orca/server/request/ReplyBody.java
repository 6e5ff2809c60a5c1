package dev.orca.server.request;

import static dev.orca.server.request.ClientMemory.GRAIN_BYTES;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufOutputStream;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.jute.BinaryOutputArchive;
import org.apache.jute.OutputArchive;
import org.apache.jute.Record;
import org.jspecify.annotations.Nullable;

/** A reply's body, to the same bytes as ZooKeeper's, in pieces. A large array becomes a piece, and is not copied. */
final class ReplyBody {
    private static final int NULL_LENGTH = -1;

    private final List<byte[]> pieces = new ArrayList<>();
    private final ByteBuf open = Unpooled.buffer();
    private final OutputArchive archive = archiveOn(open);

    static boolean shares(int bytes) {
        return bytes > GRAIN_BYTES;
    }

    /** Serialises the names into one array, which is allocated once if their cost is exact. */
    static byte[] serialise(List<String> names) throws IOException {
        ByteBuf out = Unpooled.buffer(Math.toIntExact(ReplyCost.ofNames(names).copiedBytes()));
        write(names, archiveOn(out));
        return ByteBufUtil.getBytes(out, 0, out.writerIndex(), false);
    }

    private static OutputArchive archiveOn(ByteBuf buffer) {
        return new BinaryOutputArchive(new ByteBufOutputStream(buffer));
    }

    private static void write(List<String> names, OutputArchive to) throws IOException {
        to.writeInt(names.size(), "");
        for (String name : names) {
            to.writeString(name, "");
        }
    }

    void addRecord(Record record) throws IOException {
        record.serialize(archive, "");
    }

    void addNames(List<String> names) throws IOException {
        write(names, archive);
        cutIfLong();
    }

    void addValue(byte @Nullable [] value) {
        open.writeInt(value == null ? NULL_LENGTH : value.length);
        if (value != null) {
            addBytes(value);
        }
    }

    /** The array must never change. */
    void addBytes(byte[] bytes) {
        if (shares(bytes.length)) {
            cut();
            pieces.add(bytes);
        } else {
            open.writeBytes(bytes);
            cutIfLong();
        }
    }

    /** Or the buffer would be copied each time that it grows. */
    private void cutIfLong() {
        if (open.writerIndex() > GRAIN_BYTES) {
            cut();
        }
    }

    private void cut() {
        if (open.isReadable()) {
            pieces.add(ByteBufUtil.getBytes(open));
            open.clear();
        }
    }

    /** The whole message: its length, this header, and the pieces. */
    ByteBuffer[] behind(byte[] header) {
        cut();
        ByteBuffer[] parts = new ByteBuffer[Message.BODY_AT + pieces.size()];
        int length = header.length;
        for (int i = 0; i < pieces.size(); i++) {
            parts[Message.BODY_AT + i] = ByteBuffer.wrap(pieces.get(i));
            length = Math.addExact(length, pieces.get(i).length);
        }
        parts[0] = ByteBuffer.allocate(Integer.BYTES).putInt(0, length);
        parts[Message.HEADER_AT] = ByteBuffer.wrap(header);
        return parts;
    }
}
