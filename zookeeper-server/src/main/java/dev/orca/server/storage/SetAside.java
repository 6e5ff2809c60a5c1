package dev.orca.server.storage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps files that were taken out of use, beside the others under names that ZooKeeper ignores, within a limit. */
final class SetAside {
    private static final Logger LOG = LoggerFactory.getLogger(SetAside.class);
    private static final long LIMIT_BYTES = 512L << 20;
    private static final int LIMIT_FILES = 64;

    /** Why a file went, in the order in which such files are given up. */
    enum Reason {
        REPLACED,
        DAMAGED;

        String prefix() {
            return name().toLowerCase(Locale.ROOT) + ".";
        }
    }

    private SetAside() {}

    /** The caller forces the folder. */
    static void move(Path file, Reason reason) throws IOException {
        if (Files.exists(file)) {
            long stamp = System.currentTimeMillis();
            Path kept;
            do {
                kept = file.resolveSibling(reason.prefix() + stamp++ + "." + file.getFileName());
            } while (Files.exists(kept));
            Files.move(file, kept, StandardCopyOption.ATOMIC_MOVE);
            LOG.info("Set {} aside as {}", file, kept.getFileName());
        }
    }

    /** The files that are kept in a folder, the first to be given up first. */
    static List<Path> list(Path dir) throws IOException {
        List<Path> all = DataFolder.list(dir);
        return Stream.of(Reason.values())
                .flatMap(reason ->
                        all.stream().filter(file -> DataFolder.nameOf(file).startsWith(reason.prefix())))
                .toList();
    }

    static void prune(DataFolder folder) throws IOException {
        for (Path dir : folder.versionDirs()) {
            List<Path> kept = list(dir);
            long bytes = 0;
            int files = 0;
            for (int i = kept.size() - 1; i >= 0; i--) {
                // An operator may delete these files at any time; this call then gives zero.
                long size = kept.get(i).toFile().length();
                if (bytes + size > LIMIT_BYTES || files == LIMIT_FILES) {
                    Files.deleteIfExists(kept.get(i));
                } else {
                    bytes += size;
                    files++;
                }
            }
        }
    }
}
