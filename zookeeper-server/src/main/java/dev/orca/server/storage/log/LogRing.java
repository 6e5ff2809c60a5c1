package dev.orca.server.storage.log;

import java.io.IOException;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * A copy of the entries that wait for the log, in a mapped file that outlives the process. It makes an entry safe from a
 * kill with no system call, so a disk that hangs stops no one. For one thread at a time.
 *
 * <p>The header has a magic number, a version, the run's id, and the positions of the oldest entry and of the end. They
 * only grow, and each is one aligned store, which a kill cannot tear. An entry is its length, a CRC-32C, its zxid, the zxid
 * before it, and the transaction.
 */
final class LogRing {
    static final int FILE_BYTES = 4 << 20;
    static final int RUN_ID_BYTES = 36;

    private static final int MAGIC = 0x4f52494e;
    private static final int VERSION = 1;
    private static final int OLDEST_AT = 48;
    private static final int END_AT = 56;
    private static final int HEADER_BYTES = 64;
    private static final int CHECKSUM_AT = 4;
    private static final int ZXID_AT = 8;
    private static final int PREVIOUS_AT = 16;
    private static final int PREFIX_BYTES = 24;

    private final ByteBuffer file;
    private final int capacity;
    private final ByteBuffer prefix = ByteBuffer.allocate(PREFIX_BYTES);
    private final CRC32C checksum = new CRC32C();
    private long oldest;
    private long end;

    private LogRing(ByteBuffer file) {
        this.file = file.order(ByteOrder.LITTLE_ENDIAN);
        this.capacity = file.capacity() - HEADER_BYTES;
    }

    /** @param zeros the whole file */
    static LogRing create(ByteBuffer zeros, byte[] runId) {
        return new LogRing(zeros.put(0, identity(runId)));
    }

    private static byte[] identity(byte[] runId) {
        return ByteBuffer.allocate(2 * Integer.BYTES + runId.length)
                .putInt(MAGIC)
                .putInt(VERSION)
                .put(runId)
                .array();
    }

    static boolean isOfRun(byte[] content, byte[] runId) {
        byte[] identity = identity(runId);
        return runId.length == RUN_ID_BYTES
                && content.length >= HEADER_BYTES
                && ByteBuffer.wrap(content, 0, identity.length).equals(ByteBuffer.wrap(identity));
    }

    /** The entries in what a killed server left, up to the first that is not whole. */
    static List<LogEntry> read(byte[] content) throws IOException {
        if (content.length <= HEADER_BYTES + PREFIX_BYTES) {
            throw new IOException("the ring is cut short");
        }
        return new LogRing(ByteBuffer.wrap(content)).entries();
    }

    private List<LogEntry> entries() throws IOException {
        oldest = file.getLong(OLDEST_AT);
        end = file.getLong(END_AT);
        if (oldest < 0 || end < oldest || end - oldest > capacity) {
            throw new IOException("the ring's positions are garbled");
        }
        List<LogEntry> entries = new ArrayList<>();
        while (end - oldest >= PREFIX_BYTES) {
            get(oldest, prefix.array());
            int length = prefix.getInt(0);
            if (length < 0 || length > end - oldest - PREFIX_BYTES) {
                break;
            }
            byte[] txn = new byte[length];
            get(oldest + PREFIX_BYTES, txn);
            if (prefix.getInt(CHECKSUM_AT) != checksumOf(txn)) {
                break;
            }
            entries.add(new LogEntry(prefix.getLong(ZXID_AT), prefix.getLong(PREVIOUS_AT), txn));
            oldest += PREFIX_BYTES + length;
        }
        return entries;
    }

    /** Returns false if there is no room for it. */
    boolean offer(LogEntry entry) {
        byte[] txn = entry.txn();
        if (end - oldest + PREFIX_BYTES + txn.length > capacity) {
            return false;
        }
        prefix.putInt(0, txn.length).putLong(ZXID_AT, entry.zxid()).putLong(PREVIOUS_AT, entry.previous());
        put(end, prefix.putInt(CHECKSUM_AT, checksumOf(txn)).array());
        put(end + PREFIX_BYTES, txn);
        end += PREFIX_BYTES + txn.length;
        publish(END_AT, end);
        return true;
    }

    /** The kernel now has the oldest entry, which must be this one. */
    void remove(LogEntry entry) {
        oldest += PREFIX_BYTES + entry.txn().length;
        publish(OLDEST_AT, oldest);
    }

    private void publish(int at, long position) {
        VarHandle.storeStoreFence();
        file.putLong(at, position);
        VarHandle.storeStoreFence();
    }

    private int checksumOf(byte[] txn) {
        checksum.reset();
        checksum.update(prefix.array(), ZXID_AT, PREFIX_BYTES - ZXID_AT);
        checksum.update(txn, 0, txn.length);
        return (int) checksum.getValue();
    }

    private void put(long position, byte[] bytes) {
        int at = (int) (position % capacity);
        int first = Math.min(bytes.length, capacity - at);
        file.put(HEADER_BYTES + at, bytes, 0, first);
        if (first < bytes.length) {
            file.put(HEADER_BYTES, bytes, first, bytes.length - first);
        }
    }

    private void get(long position, byte[] bytes) {
        int at = (int) (position % capacity);
        int first = Math.min(bytes.length, capacity - at);
        file.get(HEADER_BYTES + at, bytes, 0, first).get(HEADER_BYTES, bytes, first, bytes.length - first);
    }
}
