package dev.orca.server.config;

import java.nio.file.Path;
import java.util.List;

/** Reads the {@code myid} file. */
final class MyId {
    private MyId() {}

    /** The number on the first line that is neither blank nor a comment. */
    static long read(Path file) {
        List<String> lines = ConfigText.read(file).text().lines().toList();
        for (int i = 0; i < lines.size(); i++) {
            Setting line =
                    new Setting(file + ":" + (i + 1), "myid", lines.get(i).trim());
            if (!line.bareValue().isEmpty()) {
                return ZooKeeperKeys.wholeNumber(line, Long.MIN_VALUE, Long.MAX_VALUE);
            }
        }
        throw new Setting(file + ":1", "myid", "").expected("this server's id, the N of its server.N line");
    }
}
