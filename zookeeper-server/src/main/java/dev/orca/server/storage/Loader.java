package dev.orca.server.storage;

import dev.orca.core.Zxids;
import dev.orca.server.storage.change.FolderChange;
import dev.orca.server.storage.change.SetAside;
import dev.orca.server.storage.folder.DataFolder;
import dev.orca.server.storage.folder.Epochs;
import dev.orca.server.storage.folder.Fence;
import dev.orca.server.storage.folder.Founding;
import dev.orca.server.storage.folder.SideFile;
import dev.orca.server.storage.folder.SteadyFile;
import dev.orca.server.storage.log.FlushedZxid;
import dev.orca.server.storage.log.LogScan;
import dev.orca.server.storage.snapshot.SnapshotFile;
import dev.orca.server.storage.verify.Assessment;
import dev.orca.server.tree.ReplayCheck.Flaw;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.apache.zookeeper.server.ServerMetrics;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Brings a folder into a state that can be appended to, and fills the tree from it. The storage's lock is held. */
final class Loader {
    private static final Logger LOG = LoggerFactory.getLogger(Loader.class);
    /** With the newest, these are the three that every purge keeps. */
    private static final int OLDER_SNAPSHOTS_TRIED = 2;

    /** Files with good checksums gave no tree, or a wrong one. The folder must be judged afresh. */
    static final class ReplayFailedException extends IOException {
        private static final long serialVersionUID = 1;

        private final boolean cured;

        ReplayFailedException(String problem, boolean cured) {
            super(problem);
            this.cured = cured;
        }

        /** What was healed, unless the folder was fenced instead. */
        Optional<String> cure() {
            return cured ? Optional.of(getMessage() + "; rebuilt from an older snapshot") : Optional.empty();
        }
    }

    private Loader() {}

    /** Finishes what the last process left half done, and forces what it left in the page cache. */
    static void recover(DataFolder folder) throws IOException {
        if (folder.dataFiles().isEmpty() && !Epochs.filesExist(folder)) {
            // Removing version-2 is how operators reset a server, so it counts as empty and not as damaged.
            for (String name : List.of(
                    FolderChange.FILE_NAME,
                    FlushedZxid.FILE_NAME,
                    Fence.FILE_NAME,
                    Epochs.FILE_NAME,
                    Founding.FILE_NAME)) {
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

    /**
     * Returns the finished scan of the log.
     *
     * @throws ReplayFailedException after the folder was changed so that the same replay is not tried again
     */
    static LogScan fill(DataFolder folder, Assessment found, OrcaDatabase database) throws IOException {
        long startNanos = System.nanoTime();
        SnapshotFile base = found.base();
        String origin = base == null ? "the empty tree" : base.path().toString();
        Rebuild rebuild = Rebuild.from(folder, base, found.lastZxid(), database);
        if (rebuild.snapshotLoaded() && !rebuild.scan().losses(found.lastZxid()).isEmpty()) {
            throw new IOException("The log in " + folder.logDir() + " changed while it was being loaded");
        }
        Optional<Flaw> flaw = rebuild.flaw();
        if (flaw.isPresent()) {
            String problem = "the replay from " + origin + " " + flaw.get().what();
            if (base != null && fallBack(folder, base, found.lastZxid(), database)) {
                throw new ReplayFailedException(problem, true);
            }
            if (flaw.get().certain()) {
                new Fence(problem, true).raise(folder);
                throw new ReplayFailedException(problem, false);
            }
            LOG.warn("Going on, since sound files can explain it, but {}", problem);
            database.clear();
            rebuild = Rebuild.from(folder, base, found.lastZxid(), database);
        }
        long millis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos);
        ServerMetrics.getMetrics().DB_INIT_TIME.add(millis);
        LOG.info(
                "Loaded {} and {} transactions, up to {}, in {} ms",
                origin,
                rebuild.scan().txns(),
                Zxids.hex(found.lastZxid()),
                millis);
        return rebuild.scan();
    }

    /** The log reaches back to the empty tree. A witness's snapshot names its base, which must not pass the floor. */
    static void writeFirstSnapshot(Storage storage) throws IOException {
        long end = storage.database().getDataTreeLastProcessedZxid();
        storage.database().setlastProcessedZxid(storage.folder().witness() ? 0 : end);
        storage.writeSnapshot().publish();
        storage.database().setlastProcessedZxid(end);
        storage.log().roll();
    }

    /** If an older snapshot gives a sound tree, sets the later ones aside. */
    private static boolean fallBack(DataFolder folder, SnapshotFile failed, long through, OrcaDatabase database)
            throws IOException {
        NavigableMap<Long, Path> snapshots = folder.snapshots();
        List<Map.Entry<Long, Path>> candidates =
                snapshots.headMap(failed.zxid(), false).descendingMap().entrySet().stream()
                        .limit(OLDER_SNAPSHOTS_TRIED)
                        .toList();
        for (Map.Entry<Long, Path> candidate : candidates) {
            Optional<SnapshotFile> older =
                    SnapshotFile.verify(candidate.getValue(), candidate.getKey(), LogScan.FULL_SPEED);
            database.clear();
            if (older.isPresent()
                    && Rebuild.from(folder, older.get(), through, database).canStandIn(through)) {
                FolderChange change = new FolderChange(folder);
                snapshots
                        .tailMap(candidate.getKey(), false)
                        .values()
                        .forEach(later -> change.setAside(later, SetAside.Reason.DAMAGED));
                change.commit();
                return true;
            }
        }
        return false;
    }
}
