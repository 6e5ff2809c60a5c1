package dev.orca.server.storage.log;

import dev.orca.core.Zxids;
import dev.orca.server.storage.folder.SteadyFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.Adler32;
import org.apache.zookeeper.server.persistence.FileTxnLog;
import org.apache.zookeeper.server.persistence.Util;
import org.jspecify.annotations.Nullable;

/** The log files that are still open. The caller holds this object's monitor, but not while it forces them. */
final class LogFiles {
    static final int BUFFER_BYTES = 1 << 20;

    /** Past this size, writing each block twice costs more than zeroing ahead saves. */
    private static final int SMALL_BATCH_BYTES = 32 << 10;

    /**
     * All that had been written at one moment.
     *
     * @param newFolder the log's folder, if a file is new to it
     * @param bytes counted from this object's creation
     */
    record Written(
            List<LogSegment> ended,
            @Nullable LogSegment open,
            @Nullable Path newFolder,
            long zxid,
            long bytes) {
        void force() throws IOException {
            for (LogSegment file : ended) {
                file.finish();
            }
            if (open != null) {
                open.force();
            }
            if (newFolder != null) {
                SteadyFile.force(newFolder);
            }
        }
    }

    private final Path logDir;
    private final ByteBuffer buffer = ByteBuffer.allocateDirect(BUFFER_BYTES);
    private final Adler32 checksum = new Adler32();
    private final List<LogSegment> ended = new ArrayList<>();
    private @Nullable LogSegment segment;
    private long zxid = Zxids.NONE;
    private long bytes;
    private boolean newFolderEntry;

    LogFiles(Path logDir) {
        this.logDir = logDir;
    }

    /** Hands the entries to the kernel. */
    void write(List<LogEntry> entries) throws IOException {
        long limit = FileTxnLog.getTxnLogSizeLimit();
        for (LogEntry entry : entries) {
            if (!entry.endsFile()) {
                add(entry);
            }
            if (entry.endsFile() || (limit > 0 && segment != null && segment.length() + buffer.position() > limit)) {
                endFile();
            }
        }
        drain(buffer);
    }

    private void add(LogEntry entry) throws IOException {
        int room = entry.bytes() + LogFormat.HEADER_BYTES;
        if (buffer.remaining() < room) {
            drain(buffer);
        }
        boolean oversized = room > BUFFER_BYTES;
        ByteBuffer out = oversized ? ByteBuffer.allocate(room) : buffer;
        if (segment == null) {
            segment = new LogSegment(logDir.resolve(Util.makeLogName(entry.zxid())));
            newFolderEntry = true;
            LogFormat.putHeader(out, entry.zxid(), entry.previous());
        }
        LogFormat.putRecord(out, entry.txn(), checksum);
        zxid = entry.zxid();
        bytes += entry.bytes();
        if (oversized) {
            drain(out);
        }
    }

    private void drain(ByteBuffer out) throws IOException {
        if (segment != null && out.position() > 0) {
            segment.write(out.flip());
            out.clear();
        }
    }

    private void endFile() throws IOException {
        drain(buffer);
        if (segment != null) {
            ended.add(segment);
            segment = null;
        }
    }

    /** Hands over what the next fsync must cover. */
    Written take(long bytesOnDisk) throws IOException {
        if (segment != null && bytes > bytesOnDisk && bytes - bytesOnDisk <= SMALL_BATCH_BYTES) {
            segment.zeroAhead();
        }
        Written written = new Written(List.copyOf(ended), segment, newFolderEntry ? logDir : null, zxid, bytes);
        ended.clear();
        newFolderEntry = false;
        return written;
    }

    long zxid() {
        return zxid;
    }

    long bytes() {
        return bytes;
    }

    /** The history has been replaced. Returns false if a file of the old one is still open. */
    boolean forget() {
        zxid = Zxids.NONE;
        return segment == null;
    }
}
