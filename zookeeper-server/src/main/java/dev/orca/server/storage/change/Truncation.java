package dev.orca.server.storage.change;

import dev.orca.core.Zxids;
import dev.orca.server.storage.folder.DataFolder;
import dev.orca.server.storage.folder.SteadyFile;
import dev.orca.server.storage.log.Hole;
import dev.orca.server.storage.log.LogFileReader;
import dev.orca.server.storage.log.LogFormat;
import dev.orca.server.storage.log.LogScan;
import dev.orca.server.storage.snapshot.SnapshotEnds;
import dev.orca.server.storage.snapshot.SnapshotFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.zip.Adler32;
import org.apache.zookeeper.server.persistence.Util;
import org.jspecify.annotations.Nullable;

/** Plans how to cut a folder back to exactly the state at a zxid. What goes is set aside. */
public final class Truncation {
    private Truncation() {}

    /** Empty if no snapshot and log together give that state. The log's files must be closed. */
    public static Optional<FolderChange> plan(DataFolder folder, long zxid) throws IOException {
        try {
            return planFromNewestSnapshot(folder, zxid);
        } catch (NoSuchFileException purgedMeanwhile) {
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
        Hole.Spot end = endOfRecordsUpTo(folder, zxid);
        if (end != null && Files.size(end.file()) > end.offset()) {
            copyTail(folder, end, kept.lastZxid());
            change.cut(end.file(), end.offset());
        }
        folder.logs().tailMap(zxid, false).values().forEach(log -> change.setAside(log, SetAside.Reason.REPLACED));
        return Optional.of(change.flushedTo(kept.lastZxid()));
    }

    /** Keeps what follows the spot as a log of its own. The whole file would be slow to copy, and most of it stays. */
    private static void copyTail(DataFolder folder, Hole.Spot from, long previousZxid) throws IOException {
        Path staged = folder.staged(Util.makeLogName(previousZxid + 1));
        long firstZxid = Zxids.NONE;
        try (LogFileReader reader = new LogFileReader(from.file(), LogScan.FULL_SPEED);
                SteadyFile tail = SteadyFile.recreate(staged)) {
            long offset = LogFormat.HEADER_BYTES;
            Adler32 checksum = new Adler32();
            while (reader.next() || reader.skipDamage(reader.zxid())) {
                if (reader.start() >= from.offset()) {
                    firstZxid = firstZxid == Zxids.NONE ? reader.zxid() : firstZxid;
                    ByteBuffer record = ByteBuffer.allocate((int) (reader.end() - reader.start()));
                    LogFormat.putRecord(record, reader.txn(), checksum);
                    tail.write(record.flip(), offset);
                    offset += record.capacity();
                }
            }
            if (firstZxid != Zxids.NONE) {
                ByteBuffer header = ByteBuffer.allocate(LogFormat.HEADER_BYTES);
                LogFormat.putHeader(header, firstZxid, previousZxid);
                tail.write(header.flip(), 0);
                tail.force(true);
            }
        }
        if (firstZxid == Zxids.NONE) {
            Files.delete(staged);
        } else {
            Path name = folder.resolve(Util.makeLogName(firstZxid));
            Files.move(staged, SetAside.freeName(name, SetAside.Reason.REPLACED, System.currentTimeMillis()));
        }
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
