package dev.orca.server.storage;

import dev.orca.cad.Lineage.Fit;
import dev.orca.core.Zxids;
import dev.orca.server.storage.change.FolderChange;
import dev.orca.server.storage.change.SetAside;
import dev.orca.server.storage.change.Truncation;
import dev.orca.server.storage.folder.DataFolder;
import dev.orca.server.storage.folder.Epochs;
import dev.orca.server.storage.folder.Fence;
import dev.orca.server.storage.folder.Founding;
import dev.orca.server.storage.folder.LineageFiles;
import dev.orca.server.storage.folder.Refusals;
import dev.orca.server.storage.folder.WitnessFolder;
import dev.orca.server.storage.log.FlushedZxid;
import dev.orca.server.storage.log.LogScan;
import dev.orca.server.storage.log.LogWriter;
import dev.orca.server.storage.log.RingFile;
import dev.orca.server.storage.run.RunStamp;
import dev.orca.server.storage.snapshot.SnapshotEnds;
import dev.orca.server.storage.snapshot.SnapshotFile;
import dev.orca.server.storage.verify.Assessment;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.zookeeper.server.OrcaTree;
import org.apache.zookeeper.server.ZKDatabase;
import org.apache.zookeeper.server.persistence.FileTxnSnapLog;
import org.apache.zookeeper.server.persistence.OrcaSnapLog;
import org.apache.zookeeper.server.persistence.Util;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One server's logs, snapshots and side files, and the database that is loaded from them.
 *
 * <p>This object's lock is held by whatever replaces files or the tree. The log writer never takes it. Nothing may be
 * appended during {@link #truncate} or {@link #installSnapshot}.
 *
 * <p>A folder that has lost something opens <em>fenced</em>: its tree is empty and its last zxid is -1, which
 * ZooKeeper's election and epoch handshake both ignore.
 */
public final class Storage implements Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(Storage.class);

    private final DataFolder folder;
    private final RunStamp stamp;
    private final FlushedZxid flushed;
    private final LogWriter log;
    private final RingFile ring;
    private final OrcaSnapLog snapLog;
    private final OrcaDatabase database;
    private final LineageFiles lineage;
    private final Refusals refusals;
    private final Founding founding;
    private final boolean forceSync;
    private final boolean adopted;
    private final AtomicLong repairs = new AtomicLong();
    private final AtomicLong snapshotsBegun = new AtomicLong();
    private final AtomicBoolean damageSuspected = new AtomicBoolean();

    // Written under this object's lock.
    private volatile @Nullable Assessment damage;
    private volatile Epochs epochs = new Epochs(0, 0);
    private volatile String lastRepair = "";
    private String fencedFor = "";
    private volatile @Nullable String distrust;
    private boolean closed;

    private Storage(DataFolder folder, DataFolder forZooKeeper, boolean forceSync, @Nullable Path runDir)
            throws IOException {
        this.folder = folder;
        stamp = new RunStamp(folder, runDir);
        ring = new RingFile(folder, stamp);
        flushed = new FlushedZxid(folder, stamp);
        log = new LogWriter(folder.logDir(), forceSync, flushed);
        snapLog = new OrcaSnapLog(
                forZooKeeper.dataLogDir().toFile(),
                forZooKeeper.dataDir().toFile(),
                forZooKeeper.snapDir().toFile(),
                log,
                this::saveSnapshot);
        database = new OrcaDatabase(snapLog, this);
        lineage = new LineageFiles(folder);
        refusals = new Refusals(folder);
        founding = new Founding(folder);
        this.forceSync = forceSync;
        adopted = Adoption.begin(folder);
    }

    /**
     * Finishes any interrupted change, drops a torn tail, forces what is there and loads the tree.
     *
     * @param forceSync false makes {@link LogWriter#force} return without an fsync
     * @param runDir {@code orca.runDir}; without it, a kill counts as a power cut
     */
    public static Storage open(DataFolder folder, boolean forceSync, @Nullable Path runDir) throws IOException {
        Adoption.checkNoDataAtTextOf(folder);
        WitnessFolder.prepare(folder);
        return start(new Storage(folder, folder, forceSync, runDir));
    }

    /**
     * As {@link #open}, on any file system that can force a folder and map a file.
     *
     * @param scratch a real folder, which ZooKeeper's base class insists on; it only gets an empty {@code version-2}
     */
    public static Storage openElsewhere(DataFolder folder, @Nullable Path runDir, Path scratch) throws IOException {
        WitnessFolder.prepare(folder);
        Files.createDirectories(folder.snapDir());
        return start(new Storage(folder, new DataFolder(scratch, scratch), true, runDir));
    }

    private static Storage start(Storage storage) throws IOException {
        DataFolder folder = storage.folder;
        Loader.recover(folder);
        storage.lineage.open(Epochs.zooKeeperRan(folder)).forEach(flaw -> storage.noteRepair(flaw + "; rewrote it"));
        storage.loadIfCleared();
        storage.ring.begin(storage.log);
        return storage;
    }

    public FileTxnSnapLog snapLog() {
        return snapLog;
    }

    public ZKDatabase database() {
        return database;
    }

    /** Another one after each load. */
    public OrcaTree tree() {
        return database.tree();
    }

    /** The same object for the life of this storage. */
    public LogWriter log() {
        return log;
    }

    /** Where Orca's own files are. */
    public Path sideDir() {
        return folder.sideDir();
    }

    /** True if Orca had not finished starting on this folder before: it is new, or holds ZooKeeper's data. */
    public boolean adopted() {
        return adopted;
    }

    /** Makes {@link #adopted} false from the next start on. */
    public void sealAdoption() throws IOException {
        Adoption.seal(folder);
    }

    public LineageFiles lineage() {
        return lineage;
    }

    public Refusals refusals() {
        return refusals;
    }

    public Founding founding() {
        return founding;
    }

    /** False with {@code forceSync=no}. */
    public boolean forcesLog() {
        return forceSync;
    }

    /** How often damage has been healed since the start. */
    public long repairs() {
        return repairs.get();
    }

    /** What was healed last, or the empty string. */
    public String lastRepair() {
        return lastRepair;
    }

    /** Why this server may neither vote nor serve, if so. */
    public Optional<String> fenced() {
        return Optional.ofNullable(damage).map(Assessment::problem);
    }

    /** True until this server has joined an epoch or logged anything: it is new, or has lost its volume. */
    public boolean empty() {
        return damage == null && epochs.current() == 0 && log.lastZxid() == 0;
    }

    public long currentEpoch() {
        return epochs.current();
    }

    public long acceptedEpoch() {
        return epochs.accepted();
    }

    /** Changes whenever the tree is thrown away. */
    public long generation() {
        return database.generation();
    }

    /**
     * Fences the server from its next load on, durably, unless its tree has been replaced since that generation. It
     * must then leave its role or its election.
     */
    public boolean distrust(String reason, long generation) throws IOException {
        return ifUnchanged(generation, () -> {
            new Fence(reason, true).raise(folder);
            distrust = reason;
        });
    }

    /** Why {@link #applyDistrust} is due, if so: the folder was distrusted, or the tree is damaged in memory. */
    public Optional<String> doubt() {
        return Optional.ofNullable(distrust).or(() -> tree().live().damage());
    }

    /** Drops a tree that is in doubt. The server must have no role. */
    public synchronized void applyDistrust() throws IOException {
        if (!database.isInitialized() || doubt().isPresent()) {
            load();
        }
    }

    /** Narrows the time in which a power cut can set the flushed zxid back. */
    public void forceFlushedZxid() throws IOException {
        flushed.force();
    }

    /** After a failed write or fsync the kernel may have dropped pages, so the next start must assume a power cut. */
    public void doubtPageCache() {
        stamp.eraseCopy();
    }

    /** Stores the current epoch durably, in ZooKeeper's file and in Orca's copy. */
    public synchronized void storeCurrentEpoch(long epoch) throws IOException {
        storeEpochs(new Epochs(epoch, Math.max(epoch, epochs.accepted())));
        founding.end();
    }

    /** Stores the accepted epoch durably, in ZooKeeper's file and in Orca's copy. */
    public synchronized void storeAcceptedEpoch(long epoch) throws IOException {
        storeEpochs(new Epochs(epochs.current(), epoch));
    }

    private void storeEpochs(Epochs next) throws IOException {
        next.store(folder);
        epochs = next;
    }

    /** Writes the tree's current version to a temporary file and forces it. The server runs on meanwhile. */
    public PendingSnapshot writeSnapshot() throws IOException {
        return PendingSnapshot.write(this, snapshotsBegun.incrementAndGet());
    }

    /** Writes and publishes a snapshot in one go, for ZooKeeper's own callers such as the admin server. */
    public File saveSnapshot() throws IOException {
        PendingSnapshot snapshot = writeSnapshot();
        log.writtenOut();
        return snapshot.publish();
    }

    synchronized Path publish(Path temporary, SnapshotEnds.Entry entry, long generation) throws IOException {
        if (closed || damage != null || generation != database.generation()) {
            throw new PendingSnapshot.SupersededException(entry.zxid());
        }
        try {
            log.forceToDisk();
        } catch (UncheckedIOException e) {
            throw new IOException(e.getMessage(), e);
        }
        flushed.force();
        Path file = SnapshotFile.publish(folder, temporary, entry);
        snapLog.noteSnapshot(entry.zxid(), file);
        return file;
    }

    /**
     * Cuts the history back to exactly this zxid, durably, and reloads the database.
     *
     * @return false, with nothing changed, if the snapshots and logs cannot give that state
     */
    public synchronized boolean truncate(long zxid) throws IOException {
        log.closeFiles();
        Optional<FolderChange> change = damage == null ? Truncation.plan(folder, zxid) : Optional.empty();
        if (change.isEmpty()) {
            return false;
        }
        flushed.close();
        change.get().commit();
        load();
        return damage == null;
    }

    /**
     * Makes the exact tree that the database now holds the whole of this server's history, atomically.
     *
     * @param fit how the history that goes relates to the new one, which decides how long it is kept
     */
    public synchronized void installSnapshot(Fit fit) throws IOException {
        log.closeFiles();
        long zxid = database.getDataTreeLastProcessedZxid();
        String name = Util.makeSnapshotName(zxid);
        SnapshotEnds.Entry entry = SnapshotFile.write(folder.staged(name), tree().freeze());
        Assessment healed = damage;
        replaceHistory(name, entry, empty() ? Fit.CONTAINED : fit)
                .flushedTo(zxid)
                .commit();
        flushed.startAt(zxid);
        log.resumeAfter(zxid, 0, 0);
        snapLog.noteSnapshot(zxid, folder.resolve(name));
        database.markLoaded();
        damage = null;
        if (healed != null) {
            noteRepair(fencedFor + "; took a snapshot from the leader");
        }
    }

    /** Plans to put the staged snapshot in the place of every log and snapshot. */
    FolderChange replaceHistory(String snapshotName, SnapshotEnds.Entry entry, Fit fit) throws IOException {
        SnapshotEnds.record(folder, entry);
        flushed.close();
        FolderChange change = new FolderChange(folder).put(snapshotName).liftFence();
        SetAside.planForAll(folder, fit, damage != null, change);
        return change;
    }

    void closeFiles() throws IOException {
        log.closeFiles();
        flushed.close();
    }

    synchronized void loadIfCleared() throws IOException {
        if (!database.isInitialized()) {
            load();
        }
    }

    /** Judges the folder afresh, then loads the tree or fences the server. */
    synchronized void load() throws IOException {
        closeFiles();
        database.clear();
        distrust = null;
        long startNanos = System.nanoTime();
        Assessment found = Assessment.of(folder);
        LOG.info("Checked the files in {} ms", TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos));
        if (found.whole()) {
            try {
                loadWhole(found);
            } catch (Loader.ReplayFailedException e) {
                load();
                e.cure().ifPresent(this::noteRepair);
                return;
            }
        } else {
            fence(flushed.mayLag() ? found.afterPowerCut() : found);
        }
        database.restoreConfigNode();
        database.markLoaded();
    }

    synchronized void loadAfterRepair(String cure) throws IOException {
        load();
        if (damage == null) {
            noteRepair(fencedFor + "; " + cure);
        }
    }

    private void loadWhole(Assessment found) throws IOException {
        LogScan replayed = Loader.fill(folder, found, database);
        SnapshotFile base = found.base();
        Loader.tidy(folder, found);
        Epochs reached = found.epochs().reaching(found.lastZxid());
        log.resumeAfter(found.lastZxid(), replayed.txns(), replayed.bytes());
        // First, since the flushed zxid begins a new run, and no later start would then know the ring for its own.
        ring.replay(log, database::apply, reached.current());
        flushed.startAt(log.lastZxid());
        storeEpochs(reached);
        lineage.loaded(epochs.current(), log.lastZxid());
        damage = null;
        if (empty()) {
            refusals.clear();
        }
        if (base == null) {
            Loader.writeFirstSnapshot(this);
        } else {
            snapLog.noteSnapshot(base.zxid(), base.path());
        }
        found.flaws().forEach(flaw -> noteRepair(flaw + "; rebuilt from this server's other files"));
    }

    private void fence(Assessment found) throws IOException {
        if (found.fence() != null) {
            found.fence().raise(folder);
        }
        if (damage == null) {
            fencedFor = found.problem();
            LOG.error("This server neither votes nor serves until it is repaired: {}", found.problem());
        }
        // A partial repair removes the bad bytes, and what is left of the hole must not pass for a torn tail.
        flushed.restAt(new FlushedZxid.Reading(found.lastZxid(), true));
        storeEpochs(found.epochs());
        log.resumeAfter(Zxids.NONE, 0, 0);
        database.setlastProcessedZxid(Zxids.NONE);
        damage = found;
    }

    interface FolderTask {
        void run() throws IOException;
    }

    /** Runs the task under the lock if the server is whole and has kept its tree since that generation. */
    synchronized boolean ifUnchanged(long generation, FolderTask task) throws IOException {
        boolean unchanged = !closed && damage == null && database.isSettled() && generation == database.generation();
        if (unchanged) {
            task.run();
        }
        return unchanged;
    }

    /** Rewrites from memory the small files that have gone bad. */
    synchronized void mendSideFiles() throws IOException {
        List<String> flaws = new ArrayList<>(epochs.flawsOfFiles(folder));
        if (!flaws.isEmpty()) {
            storeEpochs(epochs);
        }
        flushed.mend(folder).ifPresent(flaws::add);
        SnapshotEnds.mend(folder).ifPresent(flaws::add);
        flaws.addAll(lineage.mend());
        flaws.forEach(flaw -> noteRepair(flaw + "; rewrote it"));
    }

    synchronized void lowerCurrentEpoch(long epoch) throws IOException {
        storeEpochs(new Epochs(Math.min(epoch, epochs.current()), epochs.accepted()));
    }

    @Nullable
    Assessment damage() {
        return damage;
    }

    public long flushedZxid() {
        return flushed.zxid();
    }

    FlushedZxid flushed() {
        return flushed;
    }

    /** Logs and counts damage that has been healed. */
    public void noteRepair(String what) {
        LOG.warn("Repaired: {}", what);
        lastRepair = what;
        repairs.incrementAndGet();
    }

    void suspectDamage() {
        damageSuspected.set(true);
    }

    /** True, once, after a read of the log has met a hole. */
    public boolean takeSuspicion() {
        return damageSuspected.getAndSet(false);
    }

    OrcaDatabase ownDatabase() {
        return database;
    }

    DataFolder folder() {
        return folder;
    }

    /** Forces the log and notes a clean stop. May be called again. */
    @Override
    public synchronized void close() throws IOException {
        closed = true;
        try (flushed) {
            log.closeFiles();
            ring.erase();
            flushed.stop();
            lineage.save();
        }
    }
}
