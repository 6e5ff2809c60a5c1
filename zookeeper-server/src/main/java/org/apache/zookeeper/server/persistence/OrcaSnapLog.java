package org.apache.zookeeper.server.persistence;

import dev.orca.server.storage.Storage;
import java.io.File;
import java.io.IOException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.apache.zookeeper.server.DataTree;
import org.apache.zookeeper.server.Request;
import org.apache.zookeeper.server.ServerStats;

/** Forwards ZooKeeper's writes to logs and snapshots to Orca's storage. Internal to Orca. */
public final class OrcaSnapLog extends FileTxnSnapLog {
    private final Storage storage;
    private volatile SnapshotInfo lastSnapshot;

    /** Creates and checks the two {@code version-2} folders, as ZooKeeper does. */
    public OrcaSnapLog(File dataLogDir, File dataDir, Storage storage) throws IOException {
        super(dataLogDir, dataDir);
        this.storage = storage;
    }

    /** Keeps the admin server's {@code last_snapshot} command up to date. */
    public void noteSnapshot(long zxid, File file) {
        lastSnapshot = new SnapshotInfo(zxid, TimeUnit.MILLISECONDS.toSeconds(file.lastModified()));
    }

    @Override
    public SnapshotInfo getLastSnapshotInfo() {
        return lastSnapshot;
    }

    @Override
    public File save(DataTree tree, ConcurrentHashMap<Long, Integer> sessions, boolean sync) throws IOException {
        return storage.saveSnapshot();
    }

    @Override
    public boolean append(Request request) {
        if (request.getHdr() == null) {
            return false;
        }
        storage.log().append(request.getHdr().getZxid(), request.getSerializeData());
        return true;
    }

    @Override
    public void commit() {
        storage.log().force();
    }

    @Override
    public void rollLog() {
        storage.log().roll();
    }

    @Override
    public boolean truncateLog(long zxid) {
        throw new UnsupportedOperationException("truncate through the storage's own database");
    }

    @Override
    public long getLastLoggedZxid() {
        return storage.log().lastZxid();
    }

    @Override
    public long getTxnLogElapsedSyncTime() {
        return storage.log().lastFsyncMs();
    }

    @Override
    public void setServerStats(ServerStats stats) {
        storage.log().setServerStats(stats);
    }

    /** The storage outlives ZooKeeper's servers, and is closed by whoever opened it. */
    @Override
    public void close() {}
}
