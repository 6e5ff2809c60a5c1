package dev.orca.server.storage.verify;

import dev.orca.core.Zxids;
import dev.orca.server.storage.folder.DataFolder;
import dev.orca.server.storage.folder.Epochs;
import dev.orca.server.storage.folder.Fence;
import dev.orca.server.storage.folder.SideFile;
import dev.orca.server.storage.log.FlushedZxid;
import dev.orca.server.storage.log.Hole;
import dev.orca.server.storage.log.LogScan;
import dev.orca.server.storage.snapshot.SnapshotFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.zookeeper.server.persistence.FileTxnSnapLog;
import org.jspecify.annotations.Nullable;

/**
 * What a folder holds and what is wrong with it. Making one changes nothing.
 *
 * @param base the newest good snapshot; without one, the log must reach back to the empty tree
 * @param badSnapshots the newer ones, which fail their checksums
 * @param holes the transactions above the base that this server once had on disk and cannot read
 * @param lastZxid where the history ends, or would without the holes
 * @param logEnd where the last record worth keeping ends; what follows is padding or was never flushed
 * @param fence why the folder cannot be trusted even without holes
 * @param flaws damage that the folder itself holds the cure for
 */
public record Assessment(
        @Nullable SnapshotFile base,
        List<Path> badSnapshots,
        List<Hole> holes,
        long lastZxid,
        Hole.@Nullable Spot logEnd,
        Epochs epochs,
        @Nullable Fence fence,
        List<String> flaws) {

    public static Assessment of(DataFolder folder) throws IOException {
        Epochs.Verdict epochs = Epochs.judge(folder);
        List<String> flaws = new ArrayList<>(epochs.flaws());
        FlushedZxid.Reading flushed = readFlushed(folder, epochs, flaws);
        List<Path> bad = new ArrayList<>();
        SnapshotFile base = null;
        long expected = flushed.zxid();
        for (Map.Entry<Long, Path> entry : folder.snapshots().descendingMap().entrySet()) {
            base = SnapshotFile.verify(entry.getValue(), entry.getKey(), LogScan.FULL_SPEED)
                    .orElse(null);
            if (base != null) {
                break;
            }
            bad.add(entry.getValue());
            flaws.add(entry.getValue() + " fails its checksum");
            expected = Math.max(expected, Zxids.counter(entry.getKey()) == 0 ? Zxids.NONE : entry.getKey());
        }
        LogScan scan = scanFrom(folder, base, Long.MAX_VALUE).run();
        if (base == null && bad.isEmpty() && scan.txns() > 0 && !trustsEmptySnapshot()) {
            flaws.add(folder.snapDir() + " holds no snapshot");
        }
        Fence fence = Fence.read(folder).orElse(amnesia(folder, epochs, flushed, base, scan));

        // Above the flushed zxid, a crash may have kept later pages and lost earlier ones. Nobody was told of either.
        for (Hole hole : scan.losses(Zxids.NONE)) {
            if (flushed.writing()
                    && hole.kind() == Hole.Kind.BLANK
                    && hole.after() >= Math.max(expected, scan.lastByZooKeeper())) {
                List<Hole> earlier = scan.losses(Zxids.NONE).stream()
                        .filter(other -> other.anchor() <= hole.after())
                        .toList();
                return new Assessment(base, bad, earlier, hole.after(), hole.from(), epochs.epochs(), fence, flaws);
            }
        }
        expected = Math.max(expected, scan.spoiltLastZxid());
        long lastZxid = Math.max(expected, scan.lastZxid());
        return new Assessment(
                base, bad, scan.losses(expected), lastZxid, scan.lastEnd(), epochs.epochs(), fence, flaws);
    }

    private static FlushedZxid.Reading readFlushed(DataFolder folder, Epochs.Verdict epochs, List<String> flaws)
            throws IOException {
        try {
            // In a new epoch ZooKeeper may have truncated the log with good reason.
            return epochs.movedOn() ? FlushedZxid.Reading.UNKNOWN : FlushedZxid.read(folder);
        } catch (SideFile.DamagedException e) {
            flaws.add(String.valueOf(e.getMessage()));
            return FlushedZxid.Reading.UNKNOWN;
        }
    }

    /** Notices a folder that cannot even say how much it has lost. */
    private static @Nullable Fence amnesia(
            DataFolder folder,
            Epochs.Verdict epochs,
            FlushedZxid.Reading flushed,
            @Nullable SnapshotFile base,
            LogScan scan)
            throws IOException {
        if (!epochs.known()) {
            return new Fence(epochs.flaws().get(epochs.flaws().size() - 1), false);
        }
        if (base != null || flushed.zxid() != Zxids.NONE) {
            return null;
        }
        boolean onlyFirstSnapshot = folder.snapshots().keySet().equals(Set.of(0L));
        if (scan.txns() == 0 && epochs.epochs().current() > 0 && !onlyFirstSnapshot && !trustsEmptySnapshot()) {
            return new Fence(folder.dataDir() + " has been in use, yet holds no good snapshot and no log", false);
        }
        if (scan.txns() > 0 && !Epochs.filesExist(folder) && !trustsEmptySnapshot()) {
            return new Fence(folder.snapDir() + " has lost its snapshots and its epochs", false);
        }
        return null;
    }

    public static LogScan scanFrom(DataFolder folder, @Nullable SnapshotFile base, long through) throws IOException {
        LogScan scan = new LogScan(folder, base == null ? 0 : base.zxid(), through);
        return base == null && trustsEmptySnapshot() ? scan.trustingEmptyStart() : scan;
    }

    private static boolean trustsEmptySnapshot() {
        return Boolean.getBoolean(FileTxnSnapLog.ZOOKEEPER_SNAPSHOT_TRUST_EMPTY);
    }

    /**
     * If the log has lost its end and the flushed zxid may lag, nothing says where the log ended. Filling it up to that
     * zxid would make a server that votes without writes which it acknowledged, so only a leader can heal this one.
     */
    public Assessment afterPowerCut() {
        Hole last = holes.isEmpty() ? null : holes.get(holes.size() - 1);
        if (last == null || !last.atEnd() || last.isOneSpoiltRecord()) {
            return this;
        }
        Fence unknownEnd = new Fence(last.describe() + ", and after a power cut it may lack later ones too", false);
        return new Assessment(base, badSnapshots, holes, lastZxid, logEnd, epochs, unknownEnd, flaws);
    }

    public boolean whole() {
        return holes.isEmpty() && fence == null;
    }

    /** Why the folder is not whole, in one line. */
    public String problem() {
        if (fence != null) {
            return fence.reason();
        }
        String more = holes.size() > 1 ? ", and has " + (holes.size() - 1) + " more such holes" : "";
        return (base == null ? "there is no good snapshot and " : "")
                + holes.get(0).describe()
                + more;
    }
}
