package dev.orca.cli;

import dev.orca.cli.status.Table;
import dev.orca.server.backup.Backup;
import dev.orca.server.backup.Contents;
import dev.orca.server.storage.folder.DataFolder;
import dev.orca.server.storage.folder.SteadyFile;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipException;
import org.apache.commons.io.input.ProxyInputStream;
import org.apache.zookeeper.server.persistence.FileSnap;
import org.apache.zookeeper.server.persistence.SnapStream;
import org.apache.zookeeper.server.persistence.SnapStream.StreamMode;
import org.xerial.snappy.SnappyError;
import org.xerial.snappy.SnappyOutputStream;

/** A backup on this machine. As with ZooKeeper's snapshots, a name that ends in {@code .gz} or {@code .snappy} means compressed. */
record BackupFile(Path path) {
    static final String INEXACT = "ZooKeeper took it among writes, so it shows some of the last ones in part";

    private static final int MAX_FIELD_BYTES = 1 << 30;

    private StreamMode packing() {
        return SnapStream.getStreamMode(DataFolder.nameOf(path));
    }

    boolean looksLikeOne() throws IOException {
        byte[] head = SteadyFile.head(path, Integer.BYTES);
        return packing() != StreamMode.CHECKED
                || (head.length == Integer.BYTES && ByteBuffer.wrap(head).getInt() == FileSnap.SNAP_MAGIC);
    }

    /** Differs once the file has been replaced or written to. */
    List<Object> identity() throws IOException {
        BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
        return List.of(String.valueOf(file.fileKey()), file.lastModifiedTime(), file.size());
    }

    InputStream open() throws IOException {
        return SnapStream.getInputStream(path.toFile());
    }

    OutputStream create() throws IOException {
        OutputStream file = Files.newOutputStream(path);
        return switch (packing()) {
            case CHECKED -> file;
            case GZIP -> new GZIPOutputStream(file);
            case SNAPPY -> new SnappyOutputStream(file);
        };
    }

    /** Reads all of it, into memory. */
    Backup verify(Progress progress) throws IOException {
        // A damaged length must not get its memory.
        long longestField = packing() == StreamMode.CHECKED
                ? Files.size(path)
                : Runtime.getRuntime().maxMemory() / 4;
        try (InputStream in = new ProxyInputStream(open()) {
            private long count;

            @Override
            protected void afterRead(int bytes) {
                count += bytes;
                progress.report(() -> "Checked " + Table.bytes(count));
            }
        }) {
            return Backup.read(in, (int) Math.min(MAX_FIELD_BYTES, longestField));
        } catch (EOFException | ZipException | SnappyError e) {
            throw new IOException("the backup is not compressed as its name says, or is damaged", e);
        } catch (OutOfMemoryError e) {
            throw new Failure("checking the backup takes more memory; set ORCA_OPTS=-Xmx to the servers' heap");
        }
    }

    static String describe(Contents tree) {
        String changed = tree.changedMillis() == 0
                ? "never written to"
                : "last written " + Instant.ofEpochMilli(tree.changedMillis()).truncatedTo(ChronoUnit.SECONDS);
        return "zxid 0x%x, %s znodes (%s ephemeral), %s of values, %s"
                .formatted(
                        tree.zxid(),
                        Table.count(tree.znodes()),
                        Table.count(tree.ephemerals()),
                        Table.bytes(tree.valueBytes()),
                        changed);
    }
}
