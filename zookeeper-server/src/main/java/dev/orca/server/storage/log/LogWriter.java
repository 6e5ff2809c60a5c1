package dev.orca.server.storage.log;

import dev.orca.core.Zxids;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.zookeeper.server.ServerMetrics;
import org.apache.zookeeper.server.ServerStats;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The transaction log. One thread queues entries, with no file call, while others write and force them.
 *
 * <p>Every method survives interrupts. A failed write or fsync throws {@link UncheckedIOException}, and so does every
 * later one: the kernel may have dropped the pages, and a second fsync would report success.
 */
public final class LogWriter {
    private static final Logger LOG = LoggerFactory.getLogger(LogWriter.class);

    private final Path logDir;
    private final boolean forceSync;
    private final FlushedZxid flushed;
    private final long slowFsyncMs =
            Long.getLong("zookeeper.fsync.warningthresholdms", Long.getLong("fsync.warningthresholdms", 1000));

    // Guarded by this, which is never held across a file call.
    private final LogQueue queue = new LogQueue();
    private final SnapshotSchedule schedule = new SnapshotSchedule();
    private long lastZxid = Zxids.NONE;
    private long appendedBytes;
    private long reportedBytes;

    /** Its monitor is taken before this, and never held across an fsync. */
    private final LogFiles files;

    // Guarded by forceLock, which is taken before both.
    private final Object forceLock = new Object();
    private long bytesOnDisk;

    private volatile long lastFsyncMs = -1;
    private volatile @Nullable ServerStats stats;
    private volatile @Nullable UncheckedIOException failure;

    public LogWriter(Path logDir, boolean forceSync, FlushedZxid flushed) {
        this.logDir = logDir;
        this.forceSync = forceSync;
        this.flushed = flushed;
        this.files = new LogFiles(logDir);
    }

    /** No entry may be waiting. */
    synchronized void use(LogRing ring) {
        queue.use(ring);
    }

    /** Queues a serialized header, transaction and digest, whose bytes must not change. The caller bounds the queue. */
    public synchronized void enqueue(long zxid, byte[] txn) {
        if (zxid <= lastZxid) {
            throw new IllegalArgumentException("cannot log " + Zxids.hex(zxid) + " after " + Zxids.hex(lastZxid));
        }
        checkNotFailed();
        LogEntry entry = new LogEntry(zxid, lastZxid, txn);
        queue.add(entry);
        lastZxid = zxid;
        appendedBytes += entry.bytes();
        schedule.count(1, entry.bytes());
    }

    /** As {@link #enqueue}, for a caller that may wait: it writes the queue out when that is long. */
    public void append(long zxid, byte[] txn) {
        enqueue(zxid, txn);
        if (queueIsLong()) {
            write();
        }
    }

    private synchronized boolean queueIsLong() {
        return queue.bytes() >= LogFiles.BUFFER_BYTES;
    }

    /** Whether a {@link #write} should not wait for the next flush, since the ring is full or soon will be. */
    public synchronized boolean writeDue() {
        return !queue.allKept() || queueIsLong();
    }

    /** All up to this zxid outlives the process: it is in the ring, or the kernel has it. */
    public synchronized long keptZxid() {
        return queue.keptZxid();
    }

    /** Hands all that was queued before the call to the kernel. */
    public void write() {
        synchronized (files) {
            checkNotFailed();
            int left;
            synchronized (this) {
                left = queue.size();
            }
            while (left > 0) {
                left -= writeOldest(left);
            }
        }
    }

    /** Hands queued records to the kernel, and returns a zxid up to which the files can be read. */
    public long writtenOut() throws IOException {
        long zxid = lastZxid();
        try {
            write();
        } catch (UncheckedIOException e) {
            throw new IOException(e.getMessage(), e);
        }
        return zxid;
    }

    private int writeOldest(int entries) {
        List<LogEntry> oldest;
        synchronized (this) {
            oldest = queue.oldest(entries, LogFiles.BUFFER_BYTES);
        }
        try {
            files.write(oldest);
        } catch (IOException e) {
            throw fail("write", e);
        }
        synchronized (this) {
            queue.remove(oldest.size());
        }
        return oldest.size();
    }

    /**
     * Writes and forces all that was queued before the call.
     *
     * @return the highest zxid covered, or -1 if nothing was written since the start, a truncation or an install
     */
    public long force() {
        if (forceSync) {
            return forceToDisk();
        }
        synchronized (files) {
            write();
            report(files.bytes());
            return files.zxid();
        }
    }

    /** As {@link #force}, but also with {@code forceSync=no}. */
    public long forceToDisk() {
        synchronized (forceLock) {
            try {
                LogFiles.Written written;
                synchronized (files) {
                    write();
                    written = files.take(bytesOnDisk);
                }
                if (written.bytes() > bytesOnDisk || !written.ended().isEmpty()) {
                    long startNanos = System.nanoTime();
                    written.force();
                    recordFsync(TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos));
                    flushed.advance(written.zxid());
                    bytesOnDisk = written.bytes();
                    report(bytesOnDisk);
                }
                return written.zxid();
            } catch (IOException e) {
                throw fail("force", e);
            } catch (InternalError e) {
                throw fail("force", new IOException("a store to the mapped flushed zxid failed", e));
            }
        }
    }

    private synchronized void report(long forcedBytes) {
        reportedBytes = Math.max(reportedBytes, forcedBytes);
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

    /** Bytes that the kernel does not have yet, and so take up the heap. */
    public synchronized long queuedBytes() {
        return queue.bytes();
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

    public synchronized void requestSnapshot() {
        schedule.request();
    }

    /** True if a repair needs a new snapshot. */
    public synchronized boolean snapshotRequested() {
        return schedule.requested();
    }

    /** Makes the next append start a new file. */
    public synchronized void endFile() {
        queue.add(LogEntry.END_OF_FILE);
    }

    /** Forces and closes every file, so that they may be read to their ends, cut or replaced. */
    public void closeFiles() throws IOException {
        try {
            endFile();
            forceToDisk();
        } catch (UncheckedIOException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    /** Continues after a history that was just loaded or installed. No file may be open. */
    public void resumeAfter(long zxid, long txnsSinceSnapshot, long bytesSinceSnapshot) {
        synchronized (files) {
            synchronized (this) {
                if (!files.forget() || queue.bytes() > 0) {
                    throw new IllegalStateException("the log was appended to while its history was being replaced");
                }
                lastZxid = zxid;
                queue.resumeAfter(zxid);
                schedule.restart();
                schedule.count(txnsSinceSnapshot, bytesSinceSnapshot);
            }
        }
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
