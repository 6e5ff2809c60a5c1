package dev.orca.server.recovery;

import dev.orca.server.storage.folder.SideFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The highest floor that this server has heard of. It may lag, which only makes a witness hold more. Safe for any thread. */
public final class FloorFile {
    private static final Logger LOG = LoggerFactory.getLogger(FloorFile.class);
    private static final int VERSION = 1;

    private final Path file;
    private final AtomicLong floor = new AtomicLong();
    private long saved;
    private boolean closed;

    public FloorFile(Path sideDir) {
        this.file = sideDir.resolve("floor");
        try {
            saved = SideFile.read(file, VERSION)
                    .map(bytes -> ByteBuffer.wrap(bytes).getLong())
                    .orElse(0L);
        } catch (IOException e) {
            LOG.warn("Taking the floor from the other servers: {}", e.getMessage());
        }
        floor.set(saved);
    }

    public long get() {
        return floor.get();
    }

    public void raise(long zxid) {
        if (zxid > floor.get()) {
            floor.accumulateAndGet(zxid, Math::max);
        }
    }

    /** The server takes on another history. */
    public synchronized void forget() throws IOException {
        floor.set(0);
        save();
    }

    public synchronized void save() throws IOException {
        long zxid = floor.get();
        if (!closed && zxid != saved) {
            SideFile.write(
                    file, VERSION, ByteBuffer.allocate(Long.BYTES).putLong(zxid).array());
            saved = zxid;
        }
    }

    /** Ends all writing, since the folder may be deleted or opened again once the server has stopped. */
    public synchronized void close() throws IOException {
        save();
        closed = true;
    }
}
