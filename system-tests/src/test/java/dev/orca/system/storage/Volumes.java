package dev.orca.system.storage;

import dev.orca.ensemble.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** What operators do to the volume of a stopped server. */
final class Volumes {
    private Volumes() {}

    static Path copy(Server server, Path to) throws IOException {
        FileUtils.copyDirectory(server.dataDir().toFile(), to.toFile());
        return to;
    }

    static void putBack(Path copy, Server server) throws IOException {
        FileUtils.cleanDirectory(server.dataDir().toFile());
        FileUtils.copyDirectory(copy.toFile(), server.dataDir().toFile());
    }

    /** The checksums of the logs, snapshots and epochs, by name. */
    static Map<String, Long> checksums(Server server) throws IOException {
        Map<String, Long> sums = new TreeMap<>();
        try (Stream<Path> files = Files.list(server.dataDir().resolve("version-2"))) {
            for (Path file : files.toList()) {
                sums.put(String.valueOf(file.getFileName()), FileUtils.checksumCRC32(file.toFile()));
            }
        }
        return sums;
    }
}
