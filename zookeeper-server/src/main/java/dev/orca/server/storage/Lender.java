package dev.orca.server.storage;

import dev.orca.core.Entry;
import dev.orca.core.Zxids;
import dev.orca.core.repair.LoggedTxn;
import dev.orca.core.repair.SnapshotOffer;
import dev.orca.server.storage.folder.DataFolder;
import dev.orca.server.storage.folder.SteadyFile;
import dev.orca.server.storage.log.LogScan;
import dev.orca.server.storage.snapshot.SnapshotEnds;
import dev.orca.server.storage.snapshot.SnapshotFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/** Reads what other servers need for their repairs. It works on a damaged folder too, and only hands out good data. */
public final class Lender {
    private final Storage storage;

    public Lender(Storage storage) {
        this.storage = storage;
    }

    /** The good records above {@code after} and up to {@code through}; past the limit, the last of them. */
    public List<LoggedTxn> records(long after, long through, int limitBytes) throws IOException {
        long readable = storage.fenced().isPresent()
                ? through
                : Math.min(through, storage.log().writtenOut());
        Deque<LoggedTxn> found = new ArrayDeque<>();
        AtomicLong bytes = new AtomicLong();
        new LogScan(storage.folder(), after, readable)
                .run(
                        (record, predecessor) -> {
                            found.add(LoggedTxn.of(predecessor, record.txn()));
                            bytes.addAndGet(found.getLast().bytes().capacity());
                            while (bytes.get() > limitBytes && found.size() > 1) {
                                bytes.addAndGet(-found.removeFirst().bytes().capacity());
                            }
                            return true;
                        },
                        LogScan.FULL_SPEED);
        return List.copyOf(found);
    }

    /** The entries that follow the zxid, until they reach so many bytes, a hole or the end. */
    public List<Entry> entriesAfter(long zxid, int aboutBytes) throws IOException {
        return storage.ownDatabase().entriesAfter(zxid, aboutBytes);
    }

    /** The newest zxid at or below this one that a record or a snapshot has; none if every snapshot is later. */
    public long lastThrough(long zxid) throws IOException {
        Long snapshot = storage.folder().snapshots().floorKey(zxid);
        if (snapshot == null) {
            return Zxids.NONE;
        }
        Long file = storage.folder().logs().floorKey(zxid);
        return new LogScan(storage.folder(), file == null ? snapshot : Math.max(snapshot, file - 1), zxid)
                .run()
                .lastZxid();
    }

    /** The newest good snapshot. */
    public Optional<SnapshotOffer> snapshot() throws IOException {
        DataFolder folder = storage.folder();
        for (Map.Entry<Long, Path> entry : folder.snapshots().descendingMap().entrySet()) {
            Path file = entry.getValue();
            Optional<SnapshotFile> good = SnapshotFile.verify(file, entry.getKey(), LogScan.FULL_SPEED);
            if (good.isPresent()) {
                long end = SnapshotEnds.endOf(folder, good.get());
                return Optional.of(new SnapshotOffer(DataFolder.nameOf(file), end, Files.size(file)));
            }
        }
        return Optional.empty();
    }

    /** A piece of an offered snapshot. */
    public byte[] read(SnapshotOffer offer, long offset, int limitBytes) throws IOException {
        try (SteadyFile file = SteadyFile.read(storage.folder().resolve(offer.name()))) {
            ByteBuffer piece = ByteBuffer.allocate(limitBytes);
            return Arrays.copyOf(piece.array(), file.fill(piece, offset));
        }
    }
}
