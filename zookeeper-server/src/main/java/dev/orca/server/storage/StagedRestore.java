package dev.orca.server.storage;

import dev.orca.cad.Lineage.Fit;
import dev.orca.server.storage.snapshot.SnapshotEnds;
import dev.orca.server.storage.snapshot.SnapshotFile;
import dev.orca.server.tree.FrozenTree;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.apache.zookeeper.server.persistence.Util;

/** A tree from a backup that is on disk, and ready to become a server's whole history. */
public final class StagedRestore implements Closeable {
    private final Storage storage;
    private final Path file;
    private final SnapshotEnds.Entry entry;

    /** Writes the tree as a snapshot of its own last zxid. Nothing else changes yet. */
    public StagedRestore(Storage storage, FrozenTree tree) throws IOException {
        long zxid = tree.lastProcessedZxid;
        this.storage = storage;
        this.file = storage.folder().staged("restore." + Util.makeSnapshotName(zxid));
        try {
            this.entry = SnapshotFile.write(file, tree);
        } catch (IOException e) {
            Files.deleteIfExists(file);
            throw e;
        }
    }

    /** Sets every log and snapshot aside, atomically, and loads the tree. Nothing may be appended meanwhile. */
    public void install() throws IOException {
        String name = Util.makeSnapshotName(entry.zxid());
        synchronized (storage) {
            storage.log().closeFiles();
            Files.move(file, storage.folder().staged(name), StandardCopyOption.ATOMIC_MOVE);
            storage.replaceHistory(name, entry, Fit.CONTAINED)
                    .flushedTo(entry.zxid())
                    .commit();
            storage.load();
        }
    }

    @Override
    public void close() throws IOException {
        Files.deleteIfExists(file);
    }
}
