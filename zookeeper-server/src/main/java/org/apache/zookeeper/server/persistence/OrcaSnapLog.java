package org.apache.zookeeper.server.persistence;

import dev.orca.server.storage.log.LogWriter;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.apache.zookeeper.server.DataTree;
import org.apache.zookeeper.server.Request;
import org.apache.zookeeper.server.ServerStats;

/** Forwards ZooKeeper's writes to logs and snapshots to Orca's storage. Internal to Orca. */
public final class OrcaSnapLog extends FileTxnSnapLog {
    /** Writes and publishes a snapshot of the tree's current version. */
    public interface SnapshotSaver {
        File save() throws IOException;
    }

    private final LogWriter log;
    private final SnapshotSaver saver;
    private final File ownSnapDir;
    private volatile SnapshotInfo lastSnapshot;

    /** Creates and checks the two {@code version-2} folders, as ZooKeeper does. */
    public OrcaSnapLog(File dataLogDir, File dataDir, File snapDir, LogWriter log, SnapshotSaver saver)
            throws IOException {
        super(dataLogDir, dataDir);
        this.log = log;
        this.saver = saver;
        this.ownSnapDir = snapDir;
    }

    /** The peer reads its epochs there. */
    @Override
    public File getSnapDir() {
        return ownSnapDir;
    }

    /** Keeps the admin server's {@code last_snapshot} command up to date. */
    public void noteSnapshot(long zxid, Path file) {
        lastSnapshot = new SnapshotInfo(zxid, modifiedSeconds(file));
    }

    private static long modifiedSeconds(Path file) {
        try {
            return Files.getLastModifiedTime(file).to(TimeUnit.SECONDS);
        } catch (IOException purgedMeanwhile) {
            return 0;
        }
    }

    @Override
    public SnapshotInfo getLastSnapshotInfo() {
        return lastSnapshot;
    }

    @Override
    public File save(DataTree tree, ConcurrentHashMap<Long, Integer> sessions, boolean sync) throws IOException {
        return saver.save();
    }

    @Override
    public boolean append(Request request) {
        if (request.getHdr() == null) {
            return false;
        }
        log.append(request.getHdr().getZxid(), request.getSerializeData());
        return true;
    }

    @Override
    public void commit() {
        log.force();
    }

    @Override
    public void rollLog() {
        log.roll();
    }

    @Override
    public boolean truncateLog(long zxid) {
        throw new UnsupportedOperationException("truncate through the storage's own database");
    }

    @Override
    public long getLastLoggedZxid() {
        return log.lastZxid();
    }

    @Override
    public long getTxnLogElapsedSyncTime() {
        return log.lastFsyncMs();
    }

    @Override
    public void setServerStats(ServerStats stats) {
        log.setServerStats(stats);
    }

    /** The storage outlives ZooKeeper's servers, and is closed by whoever opened it. */
    @Override
    public void close() {}
}
