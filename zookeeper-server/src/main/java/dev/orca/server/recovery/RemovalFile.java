package dev.orca.server.recovery;

import dev.orca.server.storage.folder.SideFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The longest removal time of the leases that may rest on this server's answers. A rolling restart that lowers the
 * setting would otherwise make the one server forget them that a cut-off leader's lease rests on. Safe for any thread.
 */
public final class RemovalFile {
    private static final Logger LOG = LoggerFactory.getLogger(RemovalFile.class);
    private static final int VERSION = 1;

    private final Path file;
    private volatile long savedNanos;
    private boolean closed;

    public RemovalFile(Path sideDir) {
        this.file = sideDir.resolve("removal");
        try {
            savedNanos = SideFile.read(file, VERSION)
                    .map(bytes -> ByteBuffer.wrap(bytes).getLong())
                    .orElse(0L);
        } catch (IOException e) {
            LOG.warn("Going by the configured removal time alone: {}", e.getMessage());
        }
    }

    public long savedNanos() {
        return savedNanos;
    }

    /** Ends all writing, since the folder may be deleted or opened again once the server has stopped. */
    public synchronized void close() {
        closed = true;
    }

    /** Asks for the time under the lock, so that a late caller cannot put an older one back. */
    public synchronized void save(LongSupplier removalNanos) throws IOException {
        long nanos = removalNanos.getAsLong();
        if (!closed && nanos != savedNanos) {
            SideFile.write(
                    file,
                    VERSION,
                    ByteBuffer.allocate(Long.BYTES).putLong(nanos).array());
            savedNanos = nanos;
        }
    }
}
