package dev.orca.server.storage.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.orca.server.storage.folder.DataFolder;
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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One of a server's files in {@code orca.runDir}, which outlives the process and not the kernel. It holds the id of a
 * run, which a side file on disk names too. A start that finds both knows that only the process died, and so that the
 * kernel has kept all that the run wrote without forcing it. In any doubt, the run ended in a power cut.
 *
 * <p>Servers may share that folder. Containers all call their data {@code /data}, and one folder can have many paths,
 * so a file is named after the device and inode of the side folder. Those can change when a volume is mounted again, so
 * the name only keeps servers apart. The run id inside a file says whose it is.
 *
 * <p>No server removes another's file: its volume may only be unmounted, and come back to need it.
 */
public final class RunFile {
    private static final Logger LOG = LoggerFactory.getLogger(RunFile.class);
    private static final String BOOT_ID = "/proc/sys/kernel/random/boot_id";
    private static final int MAX_FILES_SEARCHED = 10_000;
    private static final int HEAD_BYTES = 256;

    /** Knows a run's file by its first bytes. */
    public interface Recogniser {
        boolean recognises(byte[] head) throws IOException;
    }

    private final Path runDir;
    private final Path sideFile;
    private final String suffix;
    // Kept, since the file must still be erased once the data's disk has stopped answering.
    private volatile @Nullable Path path;

    /** @param sideFile the one that names the run; its folder must exist by the first use */
    public RunFile(Path runDir, Path sideFile, String suffix) {
        this.runDir = runDir;
        this.sideFile = sideFile;
        this.suffix = suffix;
    }

    public static UUID newRunId() {
        return UUID.randomUUID();
    }

    /** Changes at each boot, which also gives away a run folder that is wrongly on a disk. */
    public UUID bootId() throws IOException {
        return UUID.nameUUIDFromBytes(Files.readAllBytes(runDir.getFileSystem().getPath(BOOT_ID)));
    }

    /** Finds the file that the last run left under any name, and gives it this server's. Returns false if none is. */
    public boolean claim(Recogniser lastRun) {
        try (Stream<Path> files = Files.list(runDir)) {
            Path own = path();
            Optional<Path> found = Stream.concat(Stream.of(own), files.limit(MAX_FILES_SEARCHED))
                    .filter(file -> file.toString().endsWith(suffix) && isOfRun(file, lastRun))
                    .findFirst();
            if (found.isPresent()) {
                Files.move(found.get(), own, ATOMIC_MOVE);
            }
            return found.isPresent();
        } catch (IOException | UncheckedIOException e) {
            LOG.debug("Cannot search {} for the last run's {} file", runDir, suffix, e);
            return holds(lastRun);
        }
    }

    /** Whether the file under this server's name is that run's. */
    public boolean holds(Recogniser run) {
        try {
            return isOfRun(path(), run);
        } catch (IOException e) {
            return false;
        }
    }

    private boolean isOfRun(Path file, Recogniser run) {
        try {
            return Files.isRegularFile(file, NOFOLLOW_LINKS) && run.recognises(read(file, HEAD_BYTES));
        } catch (IOException e) {
            return false;
        }
    }

    /** The start of the file. It must have the same owner as the side file, since others may write to the folder. */
    public byte[] read(int maxBytes) throws IOException {
        return read(path(), maxBytes);
    }

    private byte[] read(Path file, int maxBytes) throws IOException {
        try (InputStream in = Files.newInputStream(file, NOFOLLOW_LINKS)) {
            if (!Files.getOwner(file, NOFOLLOW_LINKS).equals(Files.getOwner(sideFile))) {
                throw new IOException(file + " belongs to another user");
            }
            return in.readNBytes(maxBytes);
        }
    }

    public boolean exists() throws IOException {
        return Files.exists(path());
    }

    void replace(byte[] content) throws IOException {
        Files.write(makeRoom(), content, CREATE_NEW);
    }

    /** Replaces the file with zeros that only this user can read, and maps them. */
    public ByteBuffer map(int bytes) throws IOException {
        Path file = makeRoom();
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

    private Path makeRoom() throws IOException {
        // Named first, so that an erase needs no disk even if the rest fails.
        Path file = path();
        Files.createDirectories(
                runDir, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        Files.deleteIfExists(file);
        return file;
    }

    /** Makes the next start take the end of this run for a power cut. Safe for any thread. */
    public void erase() {
        try {
            Files.deleteIfExists(path());
        } catch (IOException e) {
            LOG.warn("Cannot erase this server's {} file in {}: {}", suffix, runDir, e.toString());
        }
    }

    private Path path() throws IOException {
        Path known = path;
        if (known == null) {
            Path sideDir = DataFolder.parentOf(sideFile);
            Object inode =
                    Files.readAttributes(sideDir, BasicFileAttributes.class).fileKey();
            String identity =
                    Objects.requireNonNullElse(inode, sideDir.toRealPath()).toString();
            known = runDir.resolve(UUID.nameUUIDFromBytes(identity.getBytes(UTF_8)) + suffix);
            path = known;
        }
        return known;
    }
}
