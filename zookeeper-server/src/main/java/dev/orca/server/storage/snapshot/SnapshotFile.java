package dev.orca.server.storage.snapshot;

import dev.orca.core.Zxids;
import dev.orca.server.storage.folder.DataFolder;
import dev.orca.server.storage.folder.SteadyFile;
import dev.orca.server.tree.FrozenTree;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongConsumer;
import java.util.zip.Adler32;
import java.util.zip.CheckedOutputStream;
import org.apache.commons.io.input.UnsynchronizedBufferedInputStream;
import org.apache.jute.BinaryInputArchive;
import org.apache.jute.BinaryOutputArchive;
import org.apache.jute.InputArchive;
import org.apache.jute.OutputArchive;
import org.apache.zookeeper.server.DataTree;
import org.apache.zookeeper.server.persistence.FileHeader;
import org.apache.zookeeper.server.persistence.FileSnap;
import org.apache.zookeeper.server.persistence.SnapStream;
import org.apache.zookeeper.server.persistence.Util;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.xerial.snappy.SnappyError;

/**
 * A snapshot in ZooKeeper's format whose checksum has been verified.
 *
 * @param zxid from the name: every transaction up to here is inside
 * @param seal the checksum of the whole content, which tells this file from another of the same name
 * @param lastApplied the tree's zxid when the writing ended, or none if the file does not say
 */
public record SnapshotFile(Path path, long zxid, long seal, long lastApplied) {
    private static final Logger LOG = LoggerFactory.getLogger(SnapshotFile.class);
    private static final int BUFFER_BYTES = 64 << 10;
    private static final int FORMAT_VERSION = 2;
    private static final byte[] SEAL_END = {0, 0, 0, 1, '/'};
    private static final int SEAL_BYTES = Long.BYTES + 5;
    private static final int TAIL_BYTES = SEAL_BYTES + Long.BYTES + SEAL_BYTES;

    /** Empty if the content is bad. Each seal covers all that precedes it, so the last one vouches for the file. */
    public static Optional<SnapshotFile> verify(Path path, long zxid, LongConsumer pace) throws IOException {
        // A file that cannot be opened is not known to be damaged.
        SteadyFile file = SteadyFile.read(path);
        Adler32 checksum = new Adler32();
        byte[] buffer = new byte[TAIL_BYTES + BUFFER_BYTES];
        int held = 0;
        try (file;
                InputStream in = SnapshotStreams.unpack(file, path)) {
            for (int read; (read = in.read(buffer, held, BUFFER_BYTES)) >= 0; ) {
                int passed = Math.max(0, held + read - TAIL_BYTES);
                checksum.update(buffer, 0, passed);
                held += read - passed;
                System.arraycopy(buffer, passed, buffer, 0, held);
                pace.accept(read);
            }
        } catch (FileSystemException e) {
            throw e;
        } catch (IOException | SnappyError e) {
            LOG.debug("Cannot read {}", path, e);
            return Optional.empty();
        }
        checksum.update(buffer, 0, TAIL_BYTES - SEAL_BYTES);
        ByteBuffer tail = ByteBuffer.wrap(buffer);
        if (held < TAIL_BYTES
                || !isSeal(tail, TAIL_BYTES - SEAL_BYTES)
                || tail.getLong(TAIL_BYTES - SEAL_BYTES) != checksum.getValue()) {
            return Optional.empty();
        }
        long lastApplied = isSeal(tail, 0) ? tail.getLong(SEAL_BYTES) : Zxids.NONE;
        return Optional.of(new SnapshotFile(path, zxid, checksum.getValue(), lastApplied));
    }

    private static boolean isSeal(ByteBuffer tail, int at) {
        return tail.getInt(at) == 0
                && tail.slice(at + Long.BYTES, SEAL_END.length).equals(ByteBuffer.wrap(SEAL_END));
    }

    /** Writes and forces the file. */
    public static SnapshotEnds.Entry write(Path path, FrozenTree tree) throws IOException {
        long seal;
        try (SteadyFile file = SteadyFile.recreate(path);
                OutputStream packed = SnapshotStreams.pack(file)) {
            seal = writeTo(new SlicedForcing(packed, () -> file.force(true)), tree);
        }
        SteadyFile.force(path);
        return new SnapshotEnds.Entry(tree.lastProcessedZxid, seal, tree.lastProcessedZxid);
    }

    /** Writes the bytes of an uncompressed snapshot, and returns its seal. */
    public static long writeTo(OutputStream out, FrozenTree tree) throws IOException {
        CheckedOutputStream checked = new CheckedOutputStream(out, new Adler32());
        OutputStream buffered = new BufferedOutputStream(checked, BUFFER_BYTES);
        OutputArchive archive = BinaryOutputArchive.getArchive(buffered);
        new FileHeader(FileSnap.SNAP_MAGIC, FORMAT_VERSION, -1).serialize(archive, "fileheader");
        tree.serializeWithSessions(archive);
        long seal = seal(buffered, checked);
        if (tree.serializeZxidDigest(archive)) {
            seal = seal(buffered, checked);
        }
        if (tree.serializeLastProcessedZxid(archive)) {
            seal = seal(buffered, checked);
        }
        return seal;
    }

    /** Gives a file that {@link #write} made its real name, durably. */
    public static Path publish(DataFolder folder, Path temporary, SnapshotEnds.Entry entry) throws IOException {
        SnapshotEnds.record(folder, entry);
        Path file = folder.resolve(Util.makeSnapshotName(entry.zxid()));
        Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
        SteadyFile.force(folder.snapDir());
        return file;
    }

    private static long seal(OutputStream buffered, CheckedOutputStream checked) throws IOException {
        buffered.flush();
        long seal = checked.getChecksum().getValue();
        SnapStream.sealStream(checked, BinaryOutputArchive.getArchive(buffered));
        buffered.flush();
        return seal;
    }

    /** Fills an empty tree, and leaves the snapshot's digest in it for a later comparison. */
    public void load(DataTree tree, Map<Long, Integer> sessions) throws IOException {
        try (SteadyFile file = SteadyFile.read(path);
                InputStream in = new UnsynchronizedBufferedInputStream.Builder()
                        .setInputStream(SnapshotStreams.unpack(file, path))
                        .setBufferSize(BUFFER_BYTES)
                        .get()) {
            InputArchive archive = BinaryInputArchive.getArchive(in);
            FileSnap.deserialize(tree, sessions, archive);
            in.skipNBytes(SEAL_BYTES);
            in.mark(TAIL_BYTES);
            boolean hasDigest = in.readNBytes(TAIL_BYTES).length > Long.BYTES + SEAL_BYTES;
            in.reset();
            if (hasDigest) {
                tree.deserializeZxidDigest(archive, zxid);
            }
        } catch (IOException e) {
            throw new IOException("Cannot load " + path + ", although its checksum is good: " + e.getMessage(), e);
        }
        tree.lastProcessedZxid = zxid;
    }
}
