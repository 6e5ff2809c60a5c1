package dev.orca.server.storage.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One server's share of {@code orca.runDir}, whose files outlive the process and not the kernel.
 *
 * <p>Servers may share that folder. Containers all call their data {@code /data}, and one folder can have many paths,
 * so a file is named after the device and inode of the side folder. Those can change when a volume is mounted again, so
 * the name only keeps servers apart. The run id inside a file says whose it is.
 */
public final class RunFolder {
    private static final Logger LOG = LoggerFactory.getLogger(RunFolder.class);
    private static final Path BOOT_ID = Path.of("/proc/sys/kernel/random/boot_id");
    private static final int MAX_FILES_SEARCHED = 10_000;

    private final Path runDir;
    private final Path sideDir;
    // Kept, since a file must still be erased once the data's disk has stopped answering.
    private volatile @Nullable String name;

    public RunFolder(Path runDir, Path sideDir) {
        this.runDir = runDir;
        this.sideDir = sideDir;
    }

    /** Changes at each boot, which also gives away a run folder that is wrongly on a disk. */
    public static UUID bootId() throws IOException {
        return UUID.nameUUIDFromBytes(Files.readAllBytes(BOOT_ID));
    }

    /** The side folder must exist by the first call. */
    public Path file(String suffix) throws IOException {
        String known = name;
        if (known == null) {
            Object inode =
                    Files.readAttributes(sideDir, BasicFileAttributes.class).fileKey();
            String identity =
                    Objects.requireNonNullElse(inode, sideDir.toRealPath()).toString();
            known = UUID.nameUUIDFromBytes(identity.getBytes(UTF_8)).toString();
            name = known;
        }
        return runDir.resolve(known + suffix);
    }

    /** Gives this server's name to the file that its last run left under any other. */
    public void claim(String suffix, Predicate<Path> fromLastRun) {
        try (Stream<Path> files = Files.list(runDir)) {
            Path own = file(suffix);
            Optional<Path> found = Stream.concat(Stream.of(own), files.limit(MAX_FILES_SEARCHED))
                    .filter(file -> file.toString().endsWith(suffix) && Files.isRegularFile(file, NOFOLLOW_LINKS))
                    .filter(fromLastRun)
                    .findFirst();
            if (found.isPresent()) {
                Files.move(found.get(), own, ATOMIC_MOVE);
            }
        } catch (IOException | UncheckedIOException e) {
            LOG.debug("Found no {} file of the last run in {}", suffix, runDir, e);
        }
    }

    /** The start of a file. It must have the same owner as this server's own, since others may write to the folder. */
    public static byte[] read(Path file, int maxBytes, Path own) throws IOException {
        try (InputStream in = Files.newInputStream(file, NOFOLLOW_LINKS)) {
            if (!Files.getOwner(file, NOFOLLOW_LINKS).equals(Files.getOwner(own))) {
                throw new IOException(file + " belongs to another user");
            }
            return in.readNBytes(maxBytes);
        }
    }

    /** Replaces a file with zeros that only this user can read, and maps them. */
    public ByteBuffer map(String suffix, int bytes) throws IOException {
        create();
        Path file = file(suffix);
        Files.deleteIfExists(file);
        try (FileChannel channel = FileChannel.open(
                file,
                Set.of(CREATE_NEW, READ, WRITE),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")))) {
            // A real write claims the pages now. On a full file system, a store to the mapping would crash the JVM.
            ByteBuffer zeros = ByteBuffer.allocate(bytes);
            while (zeros.hasRemaining()) {
                channel.write(zeros);
            }
            return channel.map(FileChannel.MapMode.READ_WRITE, 0, bytes);
        } catch (IOException e) {
            Files.deleteIfExists(file);
            throw e;
        }
    }

    void create() throws IOException {
        Files.createDirectories(
                runDir, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }
}
