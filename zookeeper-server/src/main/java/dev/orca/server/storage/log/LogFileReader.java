package dev.orca.server.storage.log;

import dev.orca.core.Zxids;
import dev.orca.server.storage.folder.SteadyFile;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.LongConsumer;
import java.util.zip.Adler32;
import org.apache.zookeeper.server.persistence.FileTxnLog;

/** Reads the records of one log file, and finds its way past bytes that are no record. Used by one thread. */
public final class LogFileReader implements Closeable {
    private static final int WINDOW_BYTES = 256 << 10;
    private static final int SECTOR_BYTES = 512;
    private static final int MIN_RECORD_BYTES = LogFormat.FRAME_BYTES + LogFormat.TXN_HEADER_BYTES;

    private final SteadyFile file;
    private final long size;
    private final LongConsumer pace;
    private final Adler32 checksum = new Adler32();
    private final ByteBuffer window = ByteBuffer.allocate(WINDOW_BYTES).limit(0);
    private long windowStart;

    private final boolean headerValid;
    private final long databaseId;
    private long start = LogFormat.HEADER_BYTES;
    private long end = LogFormat.HEADER_BYTES;
    private long zxid = Zxids.NONE;

    /** Tells {@code pace} the size of each read. */
    public LogFileReader(Path path, LongConsumer pace) throws IOException {
        ByteBuffer header = ByteBuffer.wrap(SteadyFile.head(path, LogFormat.HEADER_BYTES));
        headerValid = header.limit() == LogFormat.HEADER_BYTES && header.getInt(0) == FileTxnLog.TXNLOG_MAGIC;
        databaseId = headerValid ? header.getLong(8) : 0;
        size = Files.size(path);
        file = SteadyFile.read(path);
        this.pace = pace;
    }

    public boolean headerValid() {
        return headerValid;
    }

    public boolean writtenByZooKeeper() {
        return headerValid && databaseId == 0;
    }

    public long link(long firstZxid) {
        return LogFormat.decodeLink(firstZxid, databaseId);
    }

    public long zxid() {
        return zxid;
    }

    /** Where the current record starts. */
    public long start() {
        return start;
    }

    /** Where the current record ends, or the header if there is none yet. */
    public long end() {
        return end;
    }

    /** A copy of the current record's transaction. */
    public byte[] txn() throws IOException {
        byte[] txn = new byte[(int) (end - start) - LogFormat.FRAME_BYTES];
        long from = start + LogFormat.PREFIX_BYTES;
        if (txn.length <= WINDOW_BYTES) {
            window.get(load(from, txn.length), txn);
        } else {
            file.fill(ByteBuffer.wrap(txn), from);
        }
        return txn;
    }

    /** Moves to the record that directly follows, if that is a good one. */
    public boolean next() throws IOException {
        return moveTo(end, Zxids.NONE);
    }

    /** Moves to the first good record above the given zxid that lies beyond the bad bytes ahead. */
    public boolean skipDamage(long afterZxid) throws IOException {
        // The declared length goes first: a search could stop at a record that a client stored inside a node.
        long declaredEnd = framedEnd(end);
        if (declaredEnd > 0 && moveTo(declaredEnd, afterZxid)) {
            return true;
        }
        for (long at = end + 1; at + MIN_RECORD_BYTES <= size; at++) {
            // A record has four zero bytes, then its checksum and its length, which are not all zero.
            at = Math.max(at, nextNonZero(at + 4) - (LogFormat.PREFIX_BYTES - 1));
            if (moveTo(at, afterZxid)) {
                return true;
            }
        }
        return false;
    }

    /**
     * True if a crash can explain the bytes from {@code from} to the good record at {@code to}: an interrupted write
     * leaves whole sectors, or the rest of one, as they were, and they were zero.
     */
    boolean hasUnwrittenSector(long from, long to) throws IOException {
        for (long at = from; at < to; at = sectorEnd(at)) {
            if (nextNonZero(at) >= Math.min(sectorEnd(at), size)) {
                return true;
            }
        }
        return false;
    }

    /**
     * Looks at what follows the last good record. Returns the zxid that it claims if it was written in full and spoilt
     * later, and none if it is padding or an interrupted write.
     */
    long spoiltLastRecord() throws IOException {
        long declaredEnd = framedEnd(end);
        if (declaredEnd < 0 || hasUnwrittenSector(end, declaredEnd)) {
            return Zxids.NONE;
        }
        return Math.max(0, window.getLong(load(end + LogFormat.PREFIX_BYTES + LogFormat.ZXID_OFFSET, Long.BYTES)));
    }

    private static long sectorEnd(long offset) {
        return (offset / SECTOR_BYTES + 1) * SECTOR_BYTES;
    }

    private boolean moveTo(long at, long afterZxid) throws IOException {
        if (at + MIN_RECORD_BYTES > size) {
            return false;
        }
        int index = load(at, MIN_RECORD_BYTES);
        long expected = window.getLong(index);
        long claimed = window.getLong(index + LogFormat.PREFIX_BYTES + LogFormat.ZXID_OFFSET);
        long recordEnd = expected >>> 32 == 0 && claimed > afterZxid ? framedEnd(at) : -1;
        if (recordEnd < 0 || checksumOf(at + LogFormat.PREFIX_BYTES, recordEnd - 1) != expected) {
            return false;
        }
        start = at;
        end = recordEnd;
        zxid = claimed;
        return true;
    }

    /** The end of the record at this offset if its length leads to a closing byte, else -1. */
    private long framedEnd(long at) throws IOException {
        if (at + MIN_RECORD_BYTES > size) {
            return -1;
        }
        int length = window.getInt(load(at, LogFormat.PREFIX_BYTES) + Long.BYTES);
        long recordEnd = at + LogFormat.FRAME_BYTES + length;
        if (length < LogFormat.TXN_HEADER_BYTES || recordEnd > size) {
            return -1;
        }
        if (recordEnd <= windowStart + window.limit()) {
            return window.get((int) (recordEnd - 1 - windowStart)) == LogFormat.END_OF_RECORD ? recordEnd : -1;
        }
        ByteBuffer last = ByteBuffer.allocate(1);
        file.fill(last, recordEnd - 1);
        return last.get(0) == LogFormat.END_OF_RECORD ? recordEnd : -1;
    }

    private long checksumOf(long from, long to) throws IOException {
        checksum.reset();
        for (long at = from; at < to; at += WINDOW_BYTES) {
            int length = (int) Math.min(WINDOW_BYTES, to - at);
            checksum.update(window.array(), load(at, length), length);
        }
        return checksum.getValue();
    }

    /** The offset of the next byte that is not zero, or the size of the file. */
    private long nextNonZero(long from) throws IOException {
        long at = from;
        while (at < size) {
            int index = load(at, 1);
            int limit = window.limit();
            while (index + Long.BYTES <= limit && window.getLong(index) == 0) {
                index += Long.BYTES;
            }
            while (index < limit && window.get(index) == 0) {
                index++;
            }
            at = windowStart + index;
            if (index < limit) {
                break;
            }
        }
        return Math.min(at, size);
    }

    /** Brings the bytes into the window and returns their index. Padding that was cut off meanwhile reads as zero. */
    private int load(long at, int length) throws IOException {
        if (at < windowStart || at + length > windowStart + window.limit()) {
            int read = file.fill(window.clear(), at);
            Arrays.fill(window.array(), read, WINDOW_BYTES, (byte) 0);
            windowStart = at;
            pace.accept(read);
        }
        return (int) (at - windowStart);
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
