package dev.orca.server.storage.change;

import dev.orca.cad.Lineage.Fit;
import dev.orca.server.storage.folder.DataFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps files that were taken out of use, beside the others under names that ZooKeeper ignores, within a limit. */
public final class SetAside {
    private static final Logger LOG = LoggerFactory.getLogger(SetAside.class);
    private static final long LIMIT_BYTES = 512L << 20;
    private static final int LIMIT_FILES = 64;

    /** Why a file went, in the order in which such files are given up. */
    public enum Reason {
        REPLACED,
        DAMAGED,
        /** A leader replaced it without showing that it has all of it. The latest such files are kept beyond the limit. */
        UNCHECKED,
        /** An operator gave it up, and it may be the only copy. Only an operator deletes it. */
        DISCARDED;

        String prefix() {
            return name().toLowerCase(Locale.ROOT) + ".";
        }
    }

    private SetAside() {}

    /** Plans to set a whole history aside. A sound one needs only its newest snapshot and the log from there on. */
    public static void planForAll(DataFolder folder, Fit fit, boolean damaged, FolderChange change) throws IOException {
        Reason plain = damaged ? Reason.DAMAGED : Reason.REPLACED;
        Reason needed =
                fit == Fit.GIVEN_UP ? Reason.DISCARDED : fit == Fit.CONTAINED || damaged ? plain : Reason.UNCHECKED;
        Set<Path> older = new HashSet<>();
        Map.Entry<Long, Path> newest = folder.snapshots().lastEntry();
        if (newest != null && !damaged) {
            older.addAll(folder.snapshots().headMap(newest.getKey()).values());
            Long firstNeeded = folder.logs().floorKey(newest.getKey());
            older.addAll(
                    folder.logs().headMap(firstNeeded == null ? 0 : firstNeeded).values());
        }
        for (Path file : folder.dataFiles()) {
            change.setAside(file, older.contains(file) ? plain : needed);
        }
    }

    /**
     * The caller forces the folder.
     *
     * @param stamp the same for the files of one change
     */
    static void move(Path file, Reason reason, long stamp) throws IOException {
        if (Files.exists(file)) {
            Path kept = freeName(file, reason, stamp);
            Files.move(file, kept, StandardCopyOption.ATOMIC_MOVE);
            LOG.info("Set {} aside as {}", file, kept.getFileName());
        }
    }

    static Path freeName(Path file, Reason reason, long stamp) {
        Path kept = file.resolveSibling(reason.prefix() + stamp + "." + file.getFileName());
        return Files.exists(kept) ? freeName(file, reason, stamp + 1) : kept;
    }

    /** The files that are kept in a folder, the first to be given up first. */
    public static List<Path> list(Path dir) throws IOException {
        List<Path> all = DataFolder.list(dir);
        return Stream.of(Reason.values())
                .flatMap(reason ->
                        all.stream().filter(file -> DataFolder.nameOf(file).startsWith(reason.prefix())))
                .toList();
    }

    private static List<Path> prunable(List<Path> kept) {
        String latestUnchecked = kept.stream()
                .map(DataFolder::nameOf)
                .filter(name -> name.matches(Reason.UNCHECKED.prefix() + "\\d+\\..*"))
                .max(Comparator.naturalOrder())
                .map(name -> name.substring(
                        0, name.indexOf('.', Reason.UNCHECKED.prefix().length()) + 1))
                .orElse(Reason.UNCHECKED.prefix());
        return kept.stream()
                .filter(file -> !DataFolder.nameOf(file).startsWith(latestUnchecked))
                .filter(file -> !DataFolder.nameOf(file).startsWith(Reason.DISCARDED.prefix()))
                .toList();
    }

    static void prune(DataFolder folder) throws IOException {
        for (Path dir : folder.versionDirs()) {
            List<Path> kept = prunable(list(dir));
            long bytes = 0;
            int files = 0;
            for (int i = kept.size() - 1; i >= 0; i--) {
                long size = sizeOf(kept.get(i));
                if (bytes + size > LIMIT_BYTES || files == LIMIT_FILES) {
                    Files.deleteIfExists(kept.get(i));
                } else {
                    bytes += size;
                    files++;
                }
            }
        }
    }

    private static long sizeOf(Path file) {
        try {
            return Files.size(file);
        } catch (IOException e) {
            // An operator may delete these files at any time.
            return 0;
        }
    }
}
