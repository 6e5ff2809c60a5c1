package dev.orca.server.storage;

import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.apache.zookeeper.server.ServerMetrics;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Brings a folder into a state that can be appended to, and fills the tree from it. The storage's lock is held. */
final class Loader {
    private static final Logger LOG = LoggerFactory.getLogger(Loader.class);

    private Loader() {}

    /** Finishes what the last process left half done, and forces what it left in the page cache. */
    static void recover(DataFolder folder) throws IOException {
        if (folder.dataFiles().isEmpty() && !Epochs.filesExist(folder)) {
            // Removing version-2 is how operators reset a server, so it counts as empty and not as damaged.
            for (String name : List.of(
                    FolderChange.FILE_NAME,
                    FlushMark.FILE_NAME,
                    Fence.FILE_NAME,
                    Epochs.FILE_NAME,
                    Storage.FOUNDING_FILE)) {
                SideFile.delete(folder.sideDir().resolve(name));
            }
        }
        try {
            Optional<FolderChange> interrupted = FolderChange.read(folder);
            if (interrupted.isPresent()) {
                interrupted.get().resume();
            }
        } catch (SideFile.DamagedException e) {
            new Fence("a change was interrupted and " + e.getMessage(), false).raise(folder);
            SideFile.delete(FolderChange.planFile(folder));
        }
        folder.deleteTemporaries();
        Map.Entry<Long, Path> newest = folder.snapshots().lastEntry();
        if (newest != null) {
            SteadyFile.force(newest.getValue());
        }
        for (Path log : folder.logs().values()) {
            forceUnlessPurged(log);
        }
        folder.forceEntries();
    }

    private static void forceUnlessPurged(Path log) throws IOException {
        try {
            SteadyFile.force(log);
        } catch (NoSuchFileException e) {
            LOG.debug("{} was purged meanwhile", log, e);
        }
    }

    /** Drops padding, a torn tail and bad snapshots from a folder that is whole. */
    static void tidy(DataFolder folder, Assessment found) throws IOException {
        FolderChange change = new FolderChange(folder).endLogAt(found.logEnd(), found.lastZxid());
        found.badSnapshots().forEach(snapshot -> change.setAside(snapshot, SetAside.Reason.DAMAGED));
        change.commit();
    }

    /** Returns the finished scan of the log. */
    static LogScan fill(DataFolder folder, Assessment found, OrcaDatabase database) throws IOException {
        long startNanos = System.nanoTime();
        SnapshotFile base = found.base();
        if (base != null) {
            base.load(database.getDataTree(), database.getSessionWithTimeOuts());
        }
        long snapshotNanos = System.nanoTime();
        LogScan scan = Assessment.scanFrom(folder, base, found.lastZxid());
        if (!database.replay(scan, found.lastZxid())) {
            throw new IOException("The log in " + folder.logDir() + " changed while it was being loaded");
        }
        long endNanos = System.nanoTime();
        ServerMetrics metrics = ServerMetrics.getMetrics();
        metrics.STARTUP_SNAP_LOAD_TIME.add(TimeUnit.NANOSECONDS.toMillis(snapshotNanos - startNanos));
        metrics.STARTUP_TXNS_LOADED.add(scan.txns());
        metrics.STARTUP_TXNS_LOAD_TIME.add(TimeUnit.NANOSECONDS.toMillis(endNanos - snapshotNanos));
        metrics.DB_INIT_TIME.add(TimeUnit.NANOSECONDS.toMillis(endNanos - startNanos));
        LOG.info(
                "Loaded {} and {} transactions, up to {}, in {} ms",
                base == null ? "the empty tree" : base.path(),
                scan.txns(),
                Zxids.hex(found.lastZxid()),
                TimeUnit.NANOSECONDS.toMillis(endNanos - startNanos));
        return scan;
    }
}
