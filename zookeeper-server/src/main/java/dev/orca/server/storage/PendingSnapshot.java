package dev.orca.server.storage;

import dev.orca.core.Zxids;
import dev.orca.server.storage.snapshot.SnapshotEnds;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A snapshot that is on disk under a name that ZooKeeper ignores, until the log has caught up with it. */
public final class PendingSnapshot {
    private static final Logger LOG = LoggerFactory.getLogger(PendingSnapshot.class);

    /** The tree was replaced after this snapshot began, so it was discarded. Nothing is wrong with the disk. */
    public static final class SupersededException extends IOException {
        private static final long serialVersionUID = 1;

        SupersededException(long zxid) {
            super("the tree was replaced while snapshot " + Zxids.hex(zxid) + " was being written");
        }
    }

    private final Storage storage;
    private final Path temporary;
    private final SnapshotEnds.Entry entry;
    private final long generation;

    PendingSnapshot(Storage storage, Path temporary, SnapshotEnds.Entry entry, long generation) {
        this.storage = storage;
        this.temporary = temporary;
        this.entry = entry;
        this.generation = generation;
    }

    public long zxid() {
        return entry.zxid();
    }

    /**
     * Gives the snapshot its real name, durably. The log must be forced up to {@link #zxid}.
     *
     * @throws SupersededException after a truncation, an install or a reload
     */
    public File publish() throws IOException {
        try {
            return storage.publish(temporary, entry, generation).toFile();
        } finally {
            discard();
        }
    }

    /** Removes the file, unless it was published. */
    public void discard() {
        try {
            Files.deleteIfExists(temporary);
        } catch (IOException e) {
            LOG.warn("Cannot remove {}; the next start will", temporary, e);
        }
    }
}
