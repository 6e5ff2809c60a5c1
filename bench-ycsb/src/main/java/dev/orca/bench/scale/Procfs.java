package dev.orca.bench.scale;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** What Linux tells of a process. */
final class Procfs {
    private Procfs() {}

    /** Empty if the process has ended. */
    static Optional<String> status(long pid, String field) {
        try {
            return Files.readAllLines(Path.of("/proc/" + pid + "/status"), StandardCharsets.ISO_8859_1).stream()
                    .filter(line -> line.startsWith(field + ":"))
                    .map(line -> line.substring(field.length() + 1).strip())
                    .findFirst();
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    static int threads(long pid) {
        return status(pid, "Threads").map(Integer::parseInt).orElse(0);
    }
}
