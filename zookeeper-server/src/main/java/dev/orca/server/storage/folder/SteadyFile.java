package dev.orca.server.storage.folder;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;

/**
 * A file channel that outlives interrupts. ZooKeeper interrupts its threads at each change of role, and an interrupt
 * closes a channel for all of its users. Every operation here is positional, so it is repeated on a new channel.
 *
 * <p>Every write and fsync in a data folder goes through here, on the file system of its path.
 */
public final class SteadyFile implements Closeable {
    private static final int COPY_BYTES = 256 << 10;

    private interface Operation {
        long on(FileChannel channel) throws IOException;
    }

    private final Path path;
    private final OpenOption[] reopenOptions;
    private volatile FileChannel channel;
    private boolean closed;

    private SteadyFile(Path path, FileChannel channel, OpenOption... reopenOptions) {
        this.path = path;
        this.channel = channel;
        this.reopenOptions = reopenOptions;
    }

    public static SteadyFile read(Path path) throws IOException {
        return new SteadyFile(path, FileChannel.open(path, StandardOpenOption.READ), StandardOpenOption.READ);
    }

    public static SteadyFile edit(Path path) throws IOException {
        return new SteadyFile(path, FileChannel.open(path, StandardOpenOption.WRITE), StandardOpenOption.WRITE);
    }

    /** An empty file in the place of any that is there. */
    public static SteadyFile recreate(Path path) throws IOException {
        Files.deleteIfExists(path);
        return create(path);
    }

    /** Fails if the file exists. */
    public static SteadyFile create(Path path) throws IOException {
        FileChannel channel = FileChannel.open(path, StandardOpenOption.WRITE, StandardOpenOption.CREATE_NEW);
        return new SteadyFile(path, channel, StandardOpenOption.WRITE);
    }

    /** The whole file, for writing. A store fails with an {@link InternalError} if someone has emptied the file. */
    public static ByteBuffer map(Path path) throws IOException {
        OpenOption[] options = {StandardOpenOption.READ, StandardOpenOption.WRITE};
        ByteBuffer[] mapped = new ByteBuffer[1];
        try (SteadyFile file = new SteadyFile(path, FileChannel.open(path, options), options)) {
            file.run(open -> {
                mapped[0] = open.map(FileChannel.MapMode.READ_WRITE, 0, open.size());
                return 0;
            });
        }
        return mapped[0];
    }

    /** Forces a file, or the entries of a folder. */
    public static void force(Path path) throws IOException {
        try (SteadyFile file = read(path)) {
            file.force(true);
        }
    }

    public void force(boolean metadata) throws IOException {
        run(open -> {
            open.force(metadata);
            return 0;
        });
    }

    /** Replaces a small file atomically and durably. */
    public static void replace(Path path, byte[] content) throws IOException {
        Path temporary = path.resolveSibling(DataFolder.TEMPORARY_PREFIX + path.getFileName());
        try (SteadyFile file = recreate(temporary)) {
            file.write(ByteBuffer.wrap(content), 0);
            file.force(true);
        }
        Files.move(temporary, path, StandardCopyOption.ATOMIC_MOVE);
        force(DataFolder.parentOf(path));
    }

    /** The first bytes of a file, at most {@code limit}. */
    public static byte[] head(Path path, int limit) throws IOException {
        try (SteadyFile file = read(path)) {
            ByteBuffer bytes = ByteBuffer.allocate((int) Math.min(limit, file.size()));
            return Arrays.copyOf(bytes.array(), file.fill(bytes, 0));
        }
    }

    public void write(ByteBuffer bytes, long offset) throws IOException {
        int start = bytes.position();
        run(open -> {
            bytes.position(start);
            while (bytes.hasRemaining()) {
                open.write(bytes, offset + bytes.position() - start);
            }
            return 0;
        });
    }

    /** Reads until the buffer is full or the file ends, and returns the number of bytes read. */
    public int fill(ByteBuffer bytes, long offset) throws IOException {
        int start = bytes.position();
        return (int) run(open -> {
            bytes.position(start);
            int read = 0;
            while (bytes.hasRemaining() && read >= 0) {
                read = open.read(bytes, offset + bytes.position() - start);
            }
            return (long) bytes.position() - start;
        });
    }

    /** Writes a range of another file into this one at the offset. */
    public void copyFrom(Path source, long start, long end, long offset) throws IOException {
        try (SteadyFile file = read(source)) {
            ByteBuffer block = ByteBuffer.allocate(COPY_BYTES);
            for (long at = start; at < end; at += COPY_BYTES) {
                file.fill(block.clear().limit((int) Math.min(COPY_BYTES, end - at)), at);
                write(block.flip(), offset + at - start);
            }
        }
    }

    public long size() throws IOException {
        return run(FileChannel::size);
    }

    public void cut(long length) throws IOException {
        run(open -> {
            open.truncate(length);
            return 0;
        });
    }

    private long run(Operation operation) throws IOException {
        boolean interrupted = false;
        try {
            while (true) {
                interrupted |= Thread.interrupted();
                try {
                    return operation.on(channel);
                } catch (ClosedChannelException e) {
                    reopen(e);
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private synchronized void reopen(ClosedChannelException cause) throws IOException {
        if (closed) {
            throw cause;
        }
        if (!channel.isOpen()) {
            channel = FileChannel.open(path, reopenOptions);
        }
    }

    @Override
    public synchronized void close() throws IOException {
        closed = true;
        channel.close();
    }
}
