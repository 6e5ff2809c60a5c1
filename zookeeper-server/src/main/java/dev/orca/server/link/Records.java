package dev.orca.server.link;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufOutputStream;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.Function;
import java.util.zip.CRC32C;
import org.apache.jute.BinaryOutputArchive;
import org.apache.jute.OutputArchive;
import org.apache.jute.Record;
import org.jspecify.annotations.Nullable;

/**
 * Serialises ZooKeeper's records, to the same bytes as ZooKeeper. Its own way takes a lock for each byte of a number,
 * and allocates two kilobytes for each record.
 */
public final class Records {
    private static final int FIRST_BYTES = 4 * 1024;
    /** ZooKeeper's usual limit for a value. A thread does not keep the buffer that a larger record left. */
    private static final int KEPT_BYTES = 1024 * 1024;

    private static final ThreadLocal<Records> OWN = ThreadLocal.withInitial(Records::new);

    private final ByteBuf buffer = Unpooled.buffer(FIRST_BYTES);
    private final OutputArchive archive = new BinaryOutputArchive(new ByteBufOutputStream(buffer));

    private Records() {}

    /** Leaves out those that are null. */
    public static byte[] serialise(@Nullable Record... records) {
        return use(ByteBufUtil::getBytes, records);
    }

    /** Of the bytes that {@link #serialise} would give. */
    public static long checksum(@Nullable Record... records) {
        CRC32C crc = new CRC32C();
        return use(
                        bytes -> {
                            crc.update(bytes.array(), bytes.arrayOffset(), bytes.writerIndex());
                            return crc;
                        },
                        records)
                .getValue();
    }

    private static <T> T use(Function<ByteBuf, T> use, @Nullable Record... records) {
        Records own = OWN.get();
        try {
            for (Record record : records) {
                if (record != null) {
                    record.serialize(own.archive, "");
                }
            }
            return use.apply(own.buffer);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            if (own.buffer.clear().capacity() > KEPT_BYTES) {
                OWN.remove();
            }
        }
    }
}
