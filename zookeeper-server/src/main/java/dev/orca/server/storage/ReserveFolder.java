package dev.orca.server.storage;

import dev.orca.cad.Lineage.Fit;
import dev.orca.server.storage.folder.DataFolder;
import dev.orca.server.storage.log.LogFormat;
import dev.orca.server.storage.log.LogWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.NavigableMap;
import org.apache.zookeeper.server.persistence.SnapshotInfo;

/**
 * A witness's records. They are an ordinary log, so they are forced, checked and lent as any. Beneath it lies a snapshot
 * of no tree, whose name is the base. One thread at a time changes them.
 */
public final class ReserveFolder {
    private final Storage storage;
    private final DataFolder folder;
    private final LogWriter log;

    public ReserveFolder(Storage storage) {
        this.storage = storage;
        this.folder = storage.folder();
        this.log = storage.log();
    }

    /** Zero while the folder is fenced. */
    public long base() {
        SnapshotInfo last = storage.snapLog().getLastSnapshotInfo();
        return last == null || storage.fenced().isPresent() ? 0 : last.zxid;
    }

    /** Nothing may be appended meanwhile, since an open file is padded. */
    public long usedBytes() throws IOException {
        log.closeFiles();
        long bytes = 0;
        for (Path file : folder.logs().values()) {
            bytes += Files.size(file) - LogFormat.HEADER_BYTES;
        }
        return Math.max(0, bytes);
    }

    /** Makes the log go on from a floor, with nothing before it. Nothing may be appended meanwhile. */
    public void rebase(long floor, Fit fit) throws IOException {
        synchronized (storage) {
            if (storage.fenced().isPresent() || log.lastZxid() > floor || !fit.sharesZxids()) {
                storage.database().clear();
                storage.database().setlastProcessedZxid(floor);
                storage.installSnapshot(fit);
                return;
            }
            if (base() != floor || log.lastZxid() != floor) {
                log.closeFiles();
                publishBase(floor);
                // Or the loss of the snapshot would leave a folder that passes for one with the whole history.
                storage.flushed().startAt(floor);
                log.resumeAfter(floor, 0, 0);
            }
            deleteThrough(floor);
        }
    }

    /** Raises the base to a floor that the log has reached. Returns the bytes that this frees. Appends may go on. */
    public long discardThrough(long floor) throws IOException {
        synchronized (storage) {
            publishBase(floor);
            return deleteThrough(floor);
        }
    }

    private void publishBase(long floor) throws IOException {
        storage.ownDatabase().nextGeneration();
        storage.database().setlastProcessedZxid(floor);
        storage.writeSnapshot().publish();
    }

    private long deleteThrough(long base) throws IOException {
        log.closeFiles();
        long end = log.lastZxid();
        NavigableMap<Long, Path> logs = folder.logs();
        long freed = 0;
        for (Map.Entry<Long, Path> file : logs.headMap(base, true).entrySet()) {
            Long next = logs.higherKey(file.getKey());
            if (end <= base || (next != null && next <= base + 1)) {
                freed += Files.size(file.getValue()) - LogFormat.HEADER_BYTES;
                Files.delete(file.getValue());
            }
        }
        for (Path snapshot : folder.snapshots().headMap(base).values()) {
            Files.delete(snapshot);
        }
        if (freed > 0) {
            folder.forceEntries();
        }
        return freed;
    }
}
