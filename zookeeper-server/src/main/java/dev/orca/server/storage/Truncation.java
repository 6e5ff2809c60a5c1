package dev.orca.server.storage;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Plans how to cut a folder back to exactly the state at a zxid. */
final class Truncation {
    private Truncation() {}

    /** Empty if no snapshot and log together give that state. The log's files must be closed. */
    static Optional<FolderChange> plan(DataFolder folder, long zxid) throws IOException {
        try {
            return planFromNewestSnapshot(folder, zxid);
        } catch (NoSuchFileException | FileNotFoundException purgedMeanwhile) {
            return Optional.empty();
        }
    }

    private static Optional<FolderChange> planFromNewestSnapshot(DataFolder folder, long zxid) throws IOException {
        FolderChange change = new FolderChange(folder);
        for (Map.Entry<Long, Path> entry : folder.snapshots().descendingMap().entrySet()) {
            Optional<SnapshotFile> snapshot = entry.getKey() > zxid
                    ? Optional.empty()
                    : SnapshotFile.verify(entry.getValue(), entry.getKey(), LogScan.FULL_SPEED);
            if (snapshot.isPresent() && SnapshotEnds.endOf(folder, snapshot.get()) <= zxid) {
                return cutLog(folder, change, entry.getKey(), zxid);
            }
            change.setAside(entry.getValue(), SetAside.Reason.REPLACED);
        }
        return Optional.empty();
    }

    private static Optional<FolderChange> cutLog(DataFolder folder, FolderChange change, long base, long zxid)
            throws IOException {
        LogScan kept = new LogScan(folder, base, zxid).run();
        // The start of an epoch is no record; the epoch's first record shows that it follows what is kept.
        long proof = kept.lastZxid() < zxid && Zxids.counter(zxid) == 0 ? zxid + 1 : zxid;
        LogScan proven = proof == zxid ? kept : new LogScan(folder, base, proof).run();
        if (proven.lastZxid() != proof || !proven.losses(proof).isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(change.endLogAt(endOfRecordsUpTo(folder, zxid), zxid).mark(kept.lastZxid()));
    }

    /** Where the file that may hold records on both sides of the zxid must end. */
    private static Hole.@Nullable Spot endOfRecordsUpTo(DataFolder folder, long zxid) throws IOException {
        Map.Entry<Long, Path> log = folder.logs().floorEntry(zxid);
        if (log == null) {
            return null;
        }
        try (LogFileReader reader = new LogFileReader(log.getValue(), LogScan.FULL_SPEED)) {
            long end = reader.end();
            while ((reader.next() || reader.skipDamage(reader.zxid())) && reader.zxid() <= zxid) {
                end = reader.end();
            }
            return new Hole.Spot(log.getValue(), end);
        }
    }
}
