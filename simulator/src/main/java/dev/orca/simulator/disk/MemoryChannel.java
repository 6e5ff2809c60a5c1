package dev.orca.simulator.disk;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;

/** An open file, or a folder that is open to be forced. */
public final class MemoryChannel extends FileChannel {
    private final MemoryProvider provider;
    private final MemoryPath path;
    private final Inode inode;
    private long position;

    MemoryChannel(MemoryProvider provider, MemoryPath path, Inode inode) {
        this.provider = provider;
        this.path = path;
        this.inode = inode;
    }

    /** In the place of {@link #map}, whose kind of buffer only the JDK can make. */
    public ByteBuffer mapped() {
        return ByteBuffer.wrap(file().cached());
    }

    private StoredFile file() {
        return (StoredFile) inode;
    }

    private void beforeChange(boolean needsSpace) throws IOException {
        if (!isOpen()) {
            throw new ClosedChannelException();
        }
        provider.beforeChange(path, needsSpace);
    }

    @Override
    public int read(ByteBuffer target, long offset) {
        byte[] bytes = file().cached();
        if (offset >= bytes.length) {
            return -1;
        }
        int length = Math.min(target.remaining(), bytes.length - (int) offset);
        target.put(bytes, (int) offset, length);
        return length;
    }

    @Override
    public int read(ByteBuffer target) {
        int length = read(target, position);
        position += Math.max(0, length);
        return length;
    }

    @Override
    public int write(ByteBuffer source, long offset) throws IOException {
        int length = source.remaining();
        beforeChange(true);
        file().write(source, (int) offset);
        return length;
    }

    @Override
    public int write(ByteBuffer source) throws IOException {
        int length = write(source, position);
        position += length;
        return length;
    }

    @Override
    public FileChannel truncate(long size) throws IOException {
        if (size < size()) {
            beforeChange(false);
            file().resize((int) size);
        }
        return this;
    }

    @Override
    public void force(boolean metadata) throws IOException {
        try {
            beforeChange(false);
        } catch (IOException e) {
            if (isOpen() && inode instanceof StoredFile file) {
                file.dropCache();
            }
            throw e;
        }
        if (inode instanceof Folder folder) {
            folder.force();
        } else {
            file().force();
        }
        provider.forced();
    }

    @Override
    public long size() {
        return file().cached().length;
    }

    @Override
    public long position() {
        return position;
    }

    @Override
    public FileChannel position(long next) {
        position = next;
        return this;
    }

    @Override
    protected void implCloseChannel() {}

    @Override
    public long read(ByteBuffer[] targets, int offset, int length) {
        throw new UnsupportedOperationException();
    }

    @Override
    public long write(ByteBuffer[] sources, int offset, int length) {
        throw new UnsupportedOperationException();
    }

    @Override
    public long transferTo(long offset, long count, WritableByteChannel target) {
        throw new UnsupportedOperationException();
    }

    @Override
    public long transferFrom(ReadableByteChannel source, long offset, long count) {
        throw new UnsupportedOperationException();
    }

    @Override
    public MappedByteBuffer map(MapMode mode, long offset, long size) {
        throw new UnsupportedOperationException();
    }

    @Override
    public FileLock lock(long offset, long size, boolean shared) {
        throw new UnsupportedOperationException();
    }

    @Override
    public FileLock tryLock(long offset, long size, boolean shared) {
        throw new UnsupportedOperationException();
    }
}
