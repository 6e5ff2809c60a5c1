package dev.orca.server.storage;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.zip.Adler32;
import org.apache.zookeeper.server.ServerMetrics;
import org.apache.zookeeper.server.ServerStats;
import org.apache.zookeeper.server.persistence.FileTxnLog;
import org.apache.zookeeper.server.persistence.Util;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Appends to the transaction log on one thread while another forces it. Appending never waits for an fsync.
 *
 * <p>Every method survives interrupts. A failed write or fsync throws {@link UncheckedIOException}, and so does every
 * later one: the kernel may have dropped the pages, and a second fsync would report success.
 */
public final class LogWriter {
    private static final Logger LOG = LoggerFactory.getLogger(LogWriter.class);
    private static final int BUFFER_BYTES = 1 << 20;
    /** Past this size, writing each block twice costs more than zeroing ahead saves. */
    private static final int SMALL_BATCH_BYTES = 32 << 10;

    private final Path logDir;
    private final boolean forceSync;
    private final FlushMark mark;
    private final long slowFsyncMs =
            Long.getLong("zookeeper.fsync.warningthresholdms", Long.getLong("fsync.warningthresholdms", 1000));

    // Guarded by this, which is never held across an fsync.
    private final ByteBuffer buffer = ByteBuffer.allocateDirect(BUFFER_BYTES);
    private final Adler32 checksum = new Adler32();
    private final SnapshotSchedule schedule = new SnapshotSchedule();
    private final List<LogSegment> rolled = new ArrayList<>();
    private @Nullable LogSegment segment;
    private long firstZxidOfFile = Zxids.NONE;
    private long lastZxid = Zxids.NONE;
    private long writtenZxid = Zxids.NONE;
    private long appendedBytes;
    private long writtenBytes;
    private boolean newFolderEntry;

    // Guarded by forceLock, which is taken before this.
    private final Object forceLock = new Object();
    private long bytesOnDisk;

    private volatile long reportedBytes;
    private volatile long lastFsyncMs = -1;
    private volatile @Nullable ServerStats stats;
    private volatile @Nullable UncheckedIOException failure;

    LogWriter(Path logDir, boolean forceSync, FlushMark mark) {
        this.logDir = logDir;
        this.forceSync = forceSync;
        this.mark = mark;
    }

    /** Buffers a serialized header, transaction and digest. Makes no system call unless the buffer is full. */
    public synchronized void append(long zxid, byte[] txn) {
        if (zxid <= lastZxid) {
            throw new IllegalArgumentException("cannot log " + Zxids.hex(zxid) + " after " + Zxids.hex(lastZxid));
        }
        int recordBytes = txn.length + LogFormat.FRAME_BYTES;
        int room = recordBytes + LogFormat.HEADER_BYTES;
        if (buffer.remaining() < room) {
            write();
        }
        boolean oversized = room > BUFFER_BYTES;
        ByteBuffer out = oversized ? ByteBuffer.allocate(room) : buffer;
        if (firstZxidOfFile == Zxids.NONE) {
            firstZxidOfFile = zxid;
            LogFormat.putHeader(out, zxid, lastZxid);
        }
        LogFormat.putRecord(out, txn, checksum);
        lastZxid = zxid;
        appendedBytes += recordBytes;
        schedule.count(1, recordBytes);
        if (oversized) {
            drain(out);
        }
    }

    /** Hands all that was appended to the kernel. */
    public synchronized void write() {
        if (buffer.position() > 0) {
            drain(buffer);
        }
    }

    private void drain(ByteBuffer out) {
        checkNotFailed();
        try {
            LogSegment file = segment;
            if (file == null) {
                file = new LogSegment(logDir.resolve(Util.makeLogName(firstZxidOfFile)));
                segment = file;
                newFolderEntry = true;
            }
            file.write(out.flip());
            writtenZxid = lastZxid;
            writtenBytes = appendedBytes;
            long limit = FileTxnLog.getTxnLogSizeLimit();
            if (limit > 0 && file.length() > limit) {
                retireSegment();
            }
        } catch (IOException e) {
            throw fail("write", e);
        } finally {
            out.clear();
        }
    }

    /**
     * Forces all that was written before the call.
     *
     * @return the highest zxid covered, or -1 if nothing was written since the start, a truncation or an install
     */
    public long force() {
        if (forceSync) {
            return forceToDisk();
        }
        checkNotFailed();
        synchronized (this) {
            reportedBytes = writtenBytes;
            return writtenZxid;
        }
    }

    /** As {@link #force}, but also with {@code forceSync=no}. */
    long forceToDisk() {
        synchronized (forceLock) {
            checkNotFailed();
            try {
                Batch batch = takeBatch();
                if (batch.bytes() > bytesOnDisk || !batch.rolled().isEmpty()) {
                    forceBatch(batch);
                }
                return batch.zxid();
            } catch (IOException e) {
                throw fail("force", e);
            } catch (InternalError e) {
                throw fail("force", new IOException("a store to the mapped flush mark failed", e));
            }
        }
    }

    private record Batch(List<LogSegment> rolled, @Nullable LogSegment open, boolean newEntry, long zxid, long bytes) {}

    private synchronized Batch takeBatch() throws IOException {
        long batchBytes = writtenBytes - bytesOnDisk;
        if (segment != null && batchBytes > 0 && batchBytes <= SMALL_BATCH_BYTES) {
            segment.zeroAhead();
        }
        Batch batch = new Batch(List.copyOf(rolled), segment, newFolderEntry, writtenZxid, writtenBytes);
        rolled.clear();
        newFolderEntry = false;
        return batch;
    }

    private void forceBatch(Batch batch) throws IOException {
        long startNanos = System.nanoTime();
        for (LogSegment file : batch.rolled()) {
            file.finish();
        }
        if (batch.open() != null) {
            batch.open().force();
        }
        if (batch.newEntry()) {
            SteadyFile.force(logDir);
        }
        recordFsync(TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos));
        mark.advance(batch.zxid());
        bytesOnDisk = batch.bytes();
        synchronized (this) {
            reportedBytes = Math.max(reportedBytes, batch.bytes());
        }
    }

    private void recordFsync(long elapsedMs) {
        lastFsyncMs = elapsedMs;
        ServerMetrics.getMetrics().FSYNC_TIME.add(elapsedMs);
        if (elapsedMs > slowFsyncMs) {
            ServerStats current = stats;
            if (current != null) {
                current.incrementFsyncThresholdExceedCount();
            }
            LOG.warn("fsync-ing the write ahead log in {} took {}ms: the disk is slow", logDir, elapsedMs);
        }
    }

    /** Bytes appended and not yet forced. */
    public synchronized long unforcedBytes() {
        return appendedBytes - reportedBytes;
    }

    /** The zxid at which the stored history ends, appended records included; -1 while the server is fenced. */
    public synchronized long lastZxid() {
        return lastZxid;
    }

    /** True once enough has been logged since the last snapshot, or when a repair needs a new one. */
    public synchronized boolean snapshotDue() {
        return schedule.due();
    }

    /** Makes the next append start a new file, and starts counting toward the next snapshot. */
    public synchronized void roll() {
        endFile();
        schedule.restart();
    }

    synchronized void requestSnapshot() {
        schedule.request();
    }

    private synchronized void endFile() {
        write();
        retireSegment();
    }

    private void retireSegment() {
        if (segment != null) {
            rolled.add(segment);
        }
        segment = null;
        firstZxidOfFile = Zxids.NONE;
    }

    /** Forces and closes every file, so that they may be read to their ends, cut or replaced. */
    void closeFiles() throws IOException {
        try {
            endFile();
            forceToDisk();
        } catch (UncheckedIOException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    /** Continues after a history that was just loaded or installed. No file may be open. */
    synchronized void resumeAfter(long zxid, long txnsSinceSnapshot, long bytesSinceSnapshot) {
        if (firstZxidOfFile != Zxids.NONE) {
            throw new IllegalStateException("the log was appended to while its history was being replaced");
        }
        lastZxid = zxid;
        writtenZxid = Zxids.NONE;
        schedule.restart();
        schedule.count(txnsSinceSnapshot, bytesSinceSnapshot);
    }

    /** How long the last fsync took, or -1 before the first. */
    public long lastFsyncMs() {
        return lastFsyncMs;
    }

    /** Where slow fsyncs are counted. */
    public void setServerStats(@Nullable ServerStats stats) {
        this.stats = stats;
    }

    private void checkNotFailed() {
        UncheckedIOException first = failure;
        if (first != null) {
            throw first;
        }
    }

    private UncheckedIOException fail(String action, IOException cause) {
        UncheckedIOException error =
                new UncheckedIOException("Cannot " + action + " the log in " + logDir + ": " + cause, cause);
        failure = error;
        return error;
    }
}
