package dev.orca.bench.system;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Whole folders of the bench's own. */
public final class Folders {
    private Folders() {}

    public static void delete(Path folder) throws IOException {
        for (Path path : deepestFirst(folder)) {
            Files.deleteIfExists(path);
        }
    }

    /** Forces every file to disk. */
    static void force(Path folder) throws IOException {
        for (Path path : deepestFirst(folder)) {
            if (Files.isRegularFile(path)) {
                try (FileChannel file = FileChannel.open(path)) {
                    file.force(false);
                } catch (NoSuchFileException renamedByItsServer) {
                    // Upstream forces a file that it renames.
                }
            }
        }
    }

    private static List<Path> deepestFirst(Path folder) throws IOException {
        if (!Files.exists(folder)) {
            return List.of();
        }
        try (Stream<Path> paths = Files.walk(folder)) {
            return paths.sorted(Comparator.reverseOrder()).toList();
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }
}
