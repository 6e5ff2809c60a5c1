package dev.orca.server.storage.log;

import dev.orca.server.storage.folder.SteadyFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.apache.zookeeper.server.persistence.FilePadding;

/** One log file that is being written. The monitor of the {@link LogFiles} guards its fields. */
final class LogSegment {
    private static final int ZERO_STEP_BYTES = 256 << 10;
    private static final int ZERO_MARGIN_BYTES = 64 << 10;
    private static final ByteBuffer ZEROS = ByteBuffer.allocateDirect(ZERO_STEP_BYTES);

    private final SteadyFile file;
    private long length;
    private long zeroedTo;
    private long paddedTo;

    LogSegment(Path path) throws IOException {
        file = SteadyFile.create(path);
    }

    long length() {
        return length;
    }

    void write(ByteBuffer bytes) throws IOException {
        long end = length + bytes.remaining();
        long padded = FilePadding.calculateFileSizeWithPadding(end, paddedTo, FilePadding.getPreAllocSize());
        file.write(bytes, length);
        length = end;
        if (padded != paddedTo && padded > end) {
            file.write(ZEROS.duplicate().limit(1), padded - 1);
            paddedTo = padded;
        }
    }

    /**
     * Padding only makes a hole, so each fsync that reaches a new block must also write where that block is. Real
     * zeros settle that for many blocks at once.
     */
    void zeroAhead() throws IOException {
        long from = Math.max(zeroedTo, length);
        long to = Math.min(from + ZERO_STEP_BYTES, paddedTo);
        if (from - length < ZERO_MARGIN_BYTES && to > from) {
            file.write(ZEROS.duplicate().limit((int) (to - from)), from);
            zeroedTo = to;
        }
    }

    /** Needs no lock. */
    void force() throws IOException {
        file.force(false);
    }

    /** Gives the padding back, forces and closes. Needs no lock, since nothing is written any more. */
    void finish() throws IOException {
        try (file) {
            file.cut(length);
            file.force(false);
        }
    }
}
