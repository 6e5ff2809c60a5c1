package dev.orca.server.storage;

import dev.orca.core.Zxids;
import dev.orca.server.storage.snapshot.SnapshotEnds;
import dev.orca.server.storage.snapshot.SnapshotFile;
import dev.orca.server.tree.FrozenTree;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.zookeeper.server.persistence.Util;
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

    private PendingSnapshot(Storage storage, Path temporary, SnapshotEnds.Entry entry, long generation) {
        this.storage = storage;
        this.temporary = temporary;
        this.entry = entry;
        this.generation = generation;
    }

    /** The number keeps the temporary files of snapshots at one zxid apart. */
    static PendingSnapshot write(Storage storage, long number) throws IOException {
        long generation = storage.generation();
        FrozenTree version = storage.tree().freeze();
        Path temporary = storage.folder().staged(number + "." + Util.makeSnapshotName(version.lastProcessedZxid));
        try {
            return new PendingSnapshot(storage, temporary, SnapshotFile.write(temporary, version), generation);
        } catch (IOException | RuntimeException e) {
            Files.deleteIfExists(temporary);
            throw e;
        }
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
            return new File(storage.publish(temporary, entry, generation).toString());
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
