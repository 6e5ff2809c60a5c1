package dev.orca.server.storage.snapshot;

import dev.orca.server.storage.folder.DataFolder;
import dev.orca.server.storage.folder.SteadyFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.zookeeper.server.persistence.SnapStream;
import org.xerial.snappy.SnappyInputStream;
import org.xerial.snappy.SnappyOutputStream;

/**
 * A snapshot's content as a stream, compressed as ZooKeeper does it. ZooKeeper's own streams open only the real disk.
 * The caller closes the file.
 */
final class SnapshotStreams {
    private SnapshotStreams() {}

    /** The file's name says how it is compressed. */
    static InputStream unpack(SteadyFile file, Path name) throws IOException {
        InputStream bytes = new Source(file);
        return switch (SnapStream.getStreamMode(DataFolder.nameOf(name))) {
            case CHECKED -> bytes;
            case GZIP -> new GZIPInputStream(bytes);
            case SNAPPY -> new SnappyInputStream(bytes);
        };
    }

    /** Compresses as {@code snapshot.compression.method} says. The file is complete once the stream is closed. */
    static OutputStream pack(SteadyFile file) throws IOException {
        OutputStream bytes = new Sink(file);
        return switch (SnapStream.getStreamMode()) {
            case CHECKED -> bytes;
            case GZIP -> new GZIPOutputStream(bytes);
            case SNAPPY -> new SnappyOutputStream(bytes);
        };
    }

    private static final class Source extends InputStream {
        private final SteadyFile file;
        private long position;

        Source(SteadyFile file) {
            this.file = file;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            int read = file.fill(ByteBuffer.wrap(bytes, offset, length), position);
            position += read;
            return read == 0 && length > 0 ? -1 : read;
        }

        /** A gzip stream looks for a further member only if this is above zero. */
        @Override
        public int available() throws IOException {
            return (int) Math.min(Integer.MAX_VALUE, Math.max(0, file.size() - position));
        }
    }

    private static final class Sink extends OutputStream {
        private final SteadyFile file;
        private long position;

        Sink(SteadyFile file) {
            this.file = file;
        }

        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            file.write(ByteBuffer.wrap(bytes, offset, length), position);
            position += length;
        }
    }
}
