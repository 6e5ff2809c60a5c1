package dev.orca.server.storage;

import dev.orca.server.storage.change.FolderChange;
import dev.orca.server.storage.change.LogPatch;
import dev.orca.server.storage.change.SetAside;
import dev.orca.server.storage.folder.DataFolder;
import dev.orca.server.storage.log.Hole;
import dev.orca.server.storage.snapshot.SnapshotFile;
import dev.orca.server.storage.verify.LogCheck;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Re-reads a running server's files, so that damage is healed while the tree in memory and the other servers still have
 * what it cost. It covers the three newest snapshots, which is the least that a purge keeps, and the log since then.
 */
public final class Scrub {
    private static final Logger LOG = LoggerFactory.getLogger(Scrub.class);
    private static final int SNAPSHOTS_COVERED = 3;

    /** Finds the records of a hole on other servers. */
    public interface Fetcher {
        Optional<LogPatch> fetch(Hole hole) throws IOException, InterruptedException;
    }

    private final Storage storage;
    private final DataFolder folder;
    private final Fetcher fetcher;
    /** The holes of the last pass that nobody could fill, by anchor. Owned by the scrubbing thread. */
    private Set<Long> reported = Set.of();

    private @Nullable String loss;

    public Scrub(Storage storage, Fetcher fetcher) {
        this.storage = storage;
        this.folder = storage.folder();
        this.fetcher = fetcher;
    }

    /** What a witness's pass has found and could not mend. It has no tree that a new snapshot could make up for it with. */
    public Optional<String> takeLoss() {
        Optional<String> found = Optional.ofNullable(loss);
        loss = null;
        return found;
    }

    /** One pass, which tells {@code pace} the size of each read. It ends early if the history is replaced meanwhile. */
    public void run(LongConsumer pace) throws IOException, InterruptedException {
        long generation = storage.generation();
        try {
            if (storage.ifUnchanged(generation, storage::mendSideFiles)) {
                scrubSnapshots(generation, pace);
                // Listed again: reading takes long enough for new snapshots and a purge.
                List<Long> good = covered().stream().map(Map.Entry::getKey).toList();
                if (!good.isEmpty()) {
                    scrubLog(good.get(good.size() - 1), good.get(0), generation, pace);
                }
            }
        } catch (NoSuchFileException e) {
            LOG.debug("A file went while it was being scrubbed; the next pass sees what is left", e);
        }
    }

    /** Newest first. */
    private List<Map.Entry<Long, Path>> covered() throws IOException {
        return folder.snapshots().descendingMap().entrySet().stream()
                .limit(SNAPSHOTS_COVERED)
                .toList();
    }

    private void scrubSnapshots(long generation, LongConsumer pace) throws IOException {
        List<Map.Entry<Long, Path>> covered = covered();
        for (Map.Entry<Long, Path> entry : covered) {
            Path file = entry.getValue();
            if (SnapshotFile.verify(file, entry.getKey(), pace).isEmpty() && Files.exists(file)) {
                storage.ifUnchanged(generation, () -> {
                    new FolderChange(folder)
                            .setAside(file, SetAside.Reason.DAMAGED)
                            .commit();
                    replaceBySnapshot(file + " fails its checksum");
                });
            }
        }
        if (covered.isEmpty()) {
            storage.ifUnchanged(generation, () -> replaceBySnapshot(folder.snapDir() + " holds no snapshot"));
        }
    }

    private void scrubLog(long base, long newestSnapshot, long generation, LongConsumer pace)
            throws IOException, InterruptedException {
        List<Hole> suspected = LogCheck.findHoles(folder, base, storage.flushedZxid(), newestSnapshot, pace);
        if (suspected.stream().allMatch(hole -> reported.contains(hole.anchor()) && hole.anchor() <= newestSnapshot)) {
            return;
        }
        // Only closed files can be rewritten.
        long through = storage.log().writtenOut();
        storage.log().closeFiles();
        long from = Math.max(base, suspected.get(0).after());
        Set<Long> unfilled = new HashSet<>();
        while (generation == storage.generation()) {
            Optional<Hole> next = LogCheck.findHoles(folder, from, through, newestSnapshot, pace).stream()
                    .filter(hole -> !unfilled.contains(hole.anchor()))
                    .findFirst();
            if (next.isEmpty()) {
                reported = unfilled;
                return;
            }
            if (!fill(next.get(), newestSnapshot, generation)) {
                unfilled.add(next.get().anchor());
            }
        }
    }

    private boolean fill(Hole hole, long newestSnapshot, long generation) throws IOException, InterruptedException {
        Optional<LogPatch> patch = fetcher.fetch(hole);
        storage.ifUnchanged(generation, () -> {
            if (patch.isPresent()) {
                patch.get().stage(folder).commit();
                if (patch.get().predecessor() <= hole.after()) {
                    storage.noteRepair(hole.describe() + "; rewrote it with records from other servers");
                }
            } else if (hole.anchor() > newestSnapshot + (hole.atEnd() ? 0 : 1)) {
                replaceBySnapshot(hole.describe());
            } else if (!reported.contains(hole.anchor())) {
                LOG.warn("No other server can help, but a newer snapshot makes up for it: {}", hole.describe());
            }
        });
        return patch.isPresent();
    }

    private void replaceBySnapshot(String damage) {
        if (folder.witness()) {
            loss = damage;
            return;
        }
        storage.log().requestSnapshot();
        storage.noteRepair(damage + "; asked for a new snapshot of the tree in memory");
    }
}
