package dev.orca.server.storage;

import dev.orca.core.Zxids;
import dev.orca.server.link.Limits;
import dev.orca.server.storage.folder.DataFolder;
import dev.orca.server.storage.log.LogScan;
import dev.orca.server.storage.snapshot.SnapshotFile;
import dev.orca.server.storage.verify.Assessment;
import dev.orca.server.tree.ReplayCheck;
import dev.orca.server.tree.ReplayCheck.Flaw;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.apache.jute.BinaryInputArchive;
import org.apache.zookeeper.server.ServerMetrics;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One attempt to fill the database from a snapshot and the log after it. It changes no file. */
final class Rebuild {
    private static final Logger LOG = LoggerFactory.getLogger(Rebuild.class);
    /** The least that a session gets with ZooKeeper's sample settings. */
    private static final int OWNERLESS_TIMEOUT_MS = 4000;

    private final OrcaDatabase database;
    private final LogScan scan;
    /** Null if the snapshot could not be loaded. */
    private @Nullable ReplayCheck check;

    private @Nullable Flaw failure;
    private long lastApplied = Zxids.NONE;

    private Rebuild(OrcaDatabase database, LogScan scan) {
        this.database = database;
        this.scan = scan;
    }

    /** The database must be empty. The replay ends at a hole, or within a transaction that fails. */
    static Rebuild from(DataFolder folder, @Nullable SnapshotFile base, long through, OrcaDatabase database)
            throws IOException {
        long startNanos = System.nanoTime();
        try {
            if (base != null) {
                base.load(database.getDataTree(), database.getSessionWithTimeOuts());
            }
        } catch (IOException | RuntimeException e) {
            Rebuild failed = new Rebuild(database, Assessment.scanFrom(folder, base, through));
            failed.fail("cannot be loaded", e);
            return failed;
        }
        ServerMetrics metrics = ServerMetrics.getMetrics();
        metrics.STARTUP_SNAP_LOAD_TIME.add(TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos));
        long replayNanos = System.nanoTime();
        Rebuild rebuild = new Rebuild(database, Assessment.scanFrom(folder, base, through));
        rebuild.replay(through);
        metrics.STARTUP_TXNS_LOADED.add(rebuild.scan.txns());
        metrics.STARTUP_TXNS_LOAD_TIME.add(TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - replayNanos));
        return rebuild;
    }

    private void replay(long through) throws IOException {
        ReplayCheck running = new ReplayCheck(database.tree());
        check = running;
        lastApplied = database.getDataTreeLastProcessedZxid();
        OrcaDatabase.untilLoss(scan, (zxid, txn) -> {
            try {
                if (failure == null) {
                    running.applied(database.apply(txn, through), Limits.mayOmitEphemerals(txn.length));
                    lastApplied = zxid;
                }
            } catch (IOException | RuntimeException e) {
                fail("fails at transaction " + Zxids.hex(zxid), e);
            }
        });
        if (failure == null) {
            adoptOwnerless();
        }
    }

    /** ZooKeeper writes sessions before nodes. With no log to open its session, an ephemeral would never expire. */
    private void adoptOwnerless() {
        Map<Long, Integer> sessions = database.getSessionWithTimeOuts();
        for (long owner : database.getSessions()) {
            if (sessions.putIfAbsent(owner, OWNERLESS_TIMEOUT_MS) == null) {
                database.tree().addSession(owner, OWNERLESS_TIMEOUT_MS);
            }
        }
    }

    /** Throws on what says nothing against the content: a file that a purge took, or too low a jute.maxbuffer. */
    private void fail(String what, Exception cause) throws IOException {
        if (cause instanceof IOException io
                && (io.getCause() instanceof FileSystemException
                        || String.valueOf(io.getMessage()).contains(BinaryInputArchive.UNREASONBLE_LENGTH))) {
            throw io;
        }
        LOG.warn("The replay has met an error", cause);
        failure = new Flaw(what + " (" + cause + ")", true);
    }

    /** The last zxid that went into the tree without an error. */
    long lastApplied() {
        return lastApplied;
    }

    LogScan scan() {
        return scan;
    }

    boolean snapshotLoaded() {
        return check != null;
    }

    Optional<Flaw> flaw() {
        return failure != null || check == null ? Optional.ofNullable(failure) : check.flaw();
    }

    /** Asks more than the lack of a flaw: further back, ZooKeeper's log may have a gap that only a digest shows. */
    boolean canStandIn(long through) {
        return check != null && scan.losses(through).isEmpty() && flaw().isEmpty() && !check.differsFromLog();
    }
}
