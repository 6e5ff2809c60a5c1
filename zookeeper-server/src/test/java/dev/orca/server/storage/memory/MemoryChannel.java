package dev.orca.server.storage.memory;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;
import java.util.function.Consumer;

/** A channel of Jimfs that can be mapped; or, without one, a folder's, which can only be forced. */
final class MemoryChannel extends FileChannel {
    private final FileChannel file;
    private final Runnable onForce;
    private final Consumer<ByteBuffer> onMap;

    MemoryChannel(FileChannel file, Runnable onForce, Consumer<ByteBuffer> onMap) {
        this.file = file;
        this.onForce = onForce;
        this.onMap = onMap;
    }

    @Override
    public MappedByteBuffer map(MapMode mode, long position, long size) throws IOException {
        // Nothing outside the JDK can subclass the result, but every direct buffer is one.
        MappedByteBuffer mapped = (MappedByteBuffer) ByteBuffer.allocateDirect((int) size);
        file.read(mapped.duplicate(), position);
        onMap.accept(mapped);
        return mapped;
    }

    @Override
    protected void implCloseChannel() throws IOException {
        if (file != null) {
            file.close();
        }
    }

    @Override
    public void force(boolean metadata) {
        onForce.run();
    }

    @Override
    public int read(ByteBuffer target) throws IOException {
        return file.read(target);
    }

    @Override
    public int read(ByteBuffer target, long position) throws IOException {
        return file.read(target, position);
    }

    @Override
    public int write(ByteBuffer source) throws IOException {
        return file.write(source);
    }

    @Override
    public int write(ByteBuffer source, long position) throws IOException {
        return file.write(source, position);
    }

    @Override
    public long position() throws IOException {
        return file.position();
    }

    @Override
    public long size() throws IOException {
        return file.size();
    }

    @Override
    public FileChannel truncate(long size) throws IOException {
        file.truncate(size);
        return this;
    }

    @Override
    public FileChannel position(long position) {
        throw new UnsupportedOperationException();
    }

    @Override
    public long read(ByteBuffer[] targets, int offset, int length) {
        throw new UnsupportedOperationException();
    }

    @Override
    public long write(ByteBuffer[] sources, int offset, int length) {
        throw new UnsupportedOperationException();
    }

    @Override
    public long transferTo(long position, long count, WritableByteChannel target) {
        throw new UnsupportedOperationException();
    }

    @Override
    public long transferFrom(ReadableByteChannel source, long position, long count) {
        throw new UnsupportedOperationException();
    }

    @Override
    public FileLock lock(long position, long size, boolean shared) {
        throw new UnsupportedOperationException();
    }

    @Override
    public FileLock tryLock(long position, long size, boolean shared) {
        throw new UnsupportedOperationException();
    }
}
