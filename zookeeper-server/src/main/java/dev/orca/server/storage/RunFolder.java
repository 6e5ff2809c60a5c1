package dev.orca.server.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.UUID;

/** One server's share of {@code orca.runDir}, whose files outlive the process and not the kernel. */
public record RunFolder(Path runDir, Path sideDir) {
    private static final Path BOOT_ID = Path.of("/proc/sys/kernel/random/boot_id");

    /** Changes at each boot, which also gives away a run folder that is wrongly on a disk. */
    public static UUID bootId() throws IOException {
        return UUID.nameUUIDFromBytes(Files.readAllBytes(BOOT_ID));
    }

    /** Named after the data folder, since servers may share a run folder. */
    public Path file(String suffix) {
        String owner = sideDir.toAbsolutePath().normalize().toString();
        return runDir.resolve(UUID.nameUUIDFromBytes(owner.getBytes(UTF_8)) + suffix);
    }

    public void create() throws IOException {
        Files.createDirectories(
                runDir, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }
}
