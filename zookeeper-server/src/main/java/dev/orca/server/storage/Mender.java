package dev.orca.server.storage;

import dev.orca.cad.Lineage.Fit;
import dev.orca.core.Zxids;
import dev.orca.core.repair.SnapshotOffer;
import dev.orca.server.storage.change.FolderChange;
import dev.orca.server.storage.change.LogPatch;
import dev.orca.server.storage.change.SetAside;
import dev.orca.server.storage.folder.DataFolder;
import dev.orca.server.storage.folder.SteadyFile;
import dev.orca.server.storage.log.Hole;
import dev.orca.server.storage.log.LogScan;
import dev.orca.server.storage.snapshot.SnapshotEnds;
import dev.orca.server.storage.snapshot.SnapshotFile;
import dev.orca.server.storage.verify.Assessment;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import org.apache.zookeeper.server.persistence.Util;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The changes that heal a fenced folder. Each is atomic, and is followed by a fresh look at the folder, which loads the
 * tree if it is whole. One thread at a time uses it, while the server has no role.
 */
public final class Mender {
    private static final Logger LOG = LoggerFactory.getLogger(Mender.class);

    /** Supplies a peer's snapshot piece by piece. */
    public interface Download {
        /** At least one byte from this offset on. */
        byte[] pieceAt(long offset) throws IOException;
    }

    private final Storage storage;
    private final DataFolder folder;

    public Mender(Storage storage) {
        this.storage = storage;
        this.folder = storage.folder();
    }

    /** The holes whose filling would help: none if the folder is whole, or distrusted altogether. */
    public List<Hole> holes() {
        Assessment damage = storage.damage();
        return damage == null || damage.fence() != null ? List.of() : damage.holes();
    }

    /** With those whose filling would not prove the folder whole, but would make an accepted loss smaller. */
    public List<Hole> allHoles() {
        Assessment damage = storage.damage();
        return damage == null ? List.of() : damage.holes();
    }

    /** The last zxid that this server had on disk before the damage, unless that is lost too. */
    public OptionalLong formerLastZxid() {
        Assessment damage = storage.damage();
        return damage == null || (damage.fence() != null && !damage.fence().knowsPosition())
                ? OptionalLong.empty()
                : OptionalLong.of(damage.lastZxid());
    }

    /** Completes a change that a failed write broke off. Until then the holes that were found describe other files. */
    public void finishInterruptedChange() throws IOException {
        synchronized (storage) {
            Optional<FolderChange> interrupted = FolderChange.read(folder);
            if (interrupted.isPresent()) {
                interrupted.get().resume();
                storage.loadAfterRepair("finished a repair that had failed");
            }
        }
    }

    public void apply(LogPatch patch) throws IOException {
        commit(patch.stage(folder), "fetched the records from other servers");
    }

    /**
     * True if a peer's snapshot would cover a hole and belongs to this server's own history. A record of the same epoch
     * at or above its end proves that, because logs that share a zxid agree on all before it.
     */
    public boolean canBorrow(SnapshotOffer offer) throws IOException {
        if (holes().stream().noneMatch(hole -> hole.after() < offer.zxid()) || offer.end() == Long.MAX_VALUE) {
            return false;
        }
        LogScan next = new LogScan(folder, offer.end() - 1, Long.MAX_VALUE)
                .run((record, predecessor) -> false, LogScan.FULL_SPEED);
        return next.txns() > 0 && Zxids.epoch(next.lastZxid()) == Zxids.epoch(offer.end());
    }

    /** Adds a peer's snapshot beneath this server's log. */
    public void borrow(SnapshotOffer offer, Download download) throws IOException {
        SnapshotEnds.record(folder, stage(offer, download));
        FolderChange change = new FolderChange(folder).put(offer.name());
        Path sameZxid = folder.snapshots().get(offer.zxid());
        if (sameZxid != null) {
            change.setAside(sameZxid, SetAside.Reason.DAMAGED);
        }
        commit(change, "fetched a snapshot from another server");
    }

    /**
     * Gives this server's history up for that of a whole peer which is at least as far. The server stays fenced, with
     * one hole, until it has the peer's log up to {@code peerLastZxid} too.
     */
    public void copy(SnapshotOffer offer, Download download, long peerLastZxid) throws IOException {
        SnapshotEnds.Entry entry = stage(offer, download);
        commit(
                storage.replaceHistory(offer.name(), entry, Fit.CONTAINED).flushedTo(peerLastZxid),
                "copied another server's data");
    }

    private SnapshotEnds.Entry stage(SnapshotOffer offer, Download download) throws IOException {
        Path staged = folder.staged(offer.name());
        try (SteadyFile file = SteadyFile.recreate(staged)) {
            for (long offset = 0; offset < offer.sizeBytes(); ) {
                byte[] piece = download.pieceAt(offset);
                file.write(ByteBuffer.wrap(piece), offset);
                offset += piece.length;
            }
            file.force(true);
            SnapshotFile good = SnapshotFile.verify(staged, offer.zxid(), LogScan.FULL_SPEED)
                    .orElseThrow(() -> new IOException("the copy of " + offer.name() + " fails its checksum"));
            return new SnapshotEnds.Entry(offer.zxid(), good.seal(), offer.end());
        } catch (IOException e) {
            Files.deleteIfExists(staged);
            throw e;
        }
    }

    /** With an operator's consent, keeps only the history before the first hole. The rest is set aside. */
    public void acceptLoss() throws IOException {
        Assessment damage = storage.damage();
        if (damage == null) {
            return;
        }
        long kept = damage.holes().isEmpty()
                ? damage.lastZxid()
                : damage.holes().get(0).after();
        LOG.warn("Accepting the loss of all after {} on this server: {}", Zxids.hex(kept), damage.problem());
        FolderChange change = new FolderChange(folder).flushedTo(kept).liftFence();
        damage.badSnapshots().forEach(file -> change.setAside(file, SetAside.Reason.DAMAGED));
        if (!damage.holes().isEmpty()) {
            stageLogBefore(damage.holes().get(0), change);
        }
        // The server must not outrank one whose log is more complete. Lowered first, since the change lifts the fence.
        storage.lowerCurrentEpoch(Zxids.epoch(kept));
        commit(change, "dropped all after " + Zxids.hex(kept) + " with the operator's consent");
        if (storage.damage() != null) {
            keepWhatReplays();
            return;
        }
        SnapshotFile base = damage.base();
        // A snapshot can hold effects of what was dropped, and the tree would then differ from others at that zxid.
        if (base != null && SnapshotEnds.endOf(folder, base) > kept && !storage.truncate(kept)) {
            LOG.warn("No snapshot is old enough to be free of what was dropped, so the tree may show some of it");
        }
    }

    /** No snapshot and log give a sound tree, so the one that they give before any error becomes the whole history. */
    private void keepWhatReplays() throws IOException {
        Assessment found = Assessment.of(folder);
        SnapshotFile base = found.base();
        OrcaDatabase salvaged = new OrcaDatabase(storage.snapLog(), storage);
        try {
            Rebuild rebuild = Rebuild.from(folder, base, found.lastZxid(), salvaged);
            if (base != null && !rebuild.snapshotLoaded()) {
                FolderChange change = new FolderChange(folder).setAside(base.path(), SetAside.Reason.DAMAGED);
                commit(change.liftFence(), "set " + base.path() + " aside with the operator's consent");
                acceptLoss();
            } else if (rebuild.flaw().isPresent()) {
                long kept = rebuild.lastApplied();
                if (kept < found.lastZxid()) {
                    // The transaction that failed has left some of its changes.
                    salvaged.clear();
                    Rebuild.from(folder, base, kept, salvaged);
                }
                startOverFrom(salvaged, kept);
            }
        } finally {
            salvaged.getDataTree().shutdownWatcher();
        }
    }

    private void startOverFrom(OrcaDatabase salvaged, long zxid) throws IOException {
        String name = Util.makeSnapshotName(zxid);
        salvaged.setlastProcessedZxid(zxid);
        SnapshotEnds.Entry entry =
                SnapshotFile.write(folder.staged(name), salvaged.tree().freeze());
        storage.lowerCurrentEpoch(Zxids.epoch(zxid));
        commit(
                storage.replaceHistory(name, entry, Fit.CONTAINED).flushedTo(zxid),
                "kept the tree that the files give at " + Zxids.hex(zxid) + ", with the operator's consent");
    }

    private void stageLogBefore(Hole hole, FolderChange change) throws IOException {
        Hole.Spot from = hole.from();
        Set<Path> dropped =
                new TreeSet<>(folder.logs().tailMap(hole.after(), false).values());
        if (hole.to() != null) {
            dropped.add(hole.to().file());
        }
        if (from != null) {
            String name = DataFolder.nameOf(from.file());
            try (SteadyFile head = SteadyFile.recreate(folder.staged(name))) {
                head.copyFrom(from.file(), 0, Math.min(from.offset(), Files.size(from.file())), 0);
                head.force(true);
            }
            dropped.add(from.file());
            change.put(name);
        }
        dropped.forEach(file -> change.setAside(file, SetAside.Reason.DAMAGED));
    }

    private void commit(FolderChange change, String cure) throws IOException {
        synchronized (storage) {
            change.commit();
            storage.loadAfterRepair(cure);
        }
    }
}
