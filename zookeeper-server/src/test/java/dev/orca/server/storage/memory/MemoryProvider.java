package dev.orca.server.storage.memory;

import static dev.orca.server.storage.memory.MemoryDisk.unwrap;

import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.AccessMode;
import java.nio.file.CopyOption;
import java.nio.file.DirectoryStream;
import java.nio.file.FileStore;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.FileAttributeView;
import java.nio.file.spi.FileSystemProvider;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Passes calls on to Jimfs. What was stored to a mapping reaches its file when that is next opened. */
final class MemoryProvider extends FileSystemProvider {
    final List<String> forced = new ArrayList<>();

    private final MemoryDisk disk;
    private final FileSystemProvider jimfs;
    private final Map<Object, ByteBuffer> mappedByInode = new HashMap<>();

    MemoryProvider(MemoryDisk disk, FileSystemProvider jimfs) {
        this.disk = disk;
        this.jimfs = jimfs;
    }

    @Override
    public FileChannel newFileChannel(Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes)
            throws IOException {
        Path file = unwrap(path);
        Runnable onForce = () -> forced.add(file.toString());
        if (Files.isDirectory(file)) {
            return new MemoryChannel(null, onForce, null);
        }
        FileChannel channel = jimfs.newFileChannel(file, options, attributes);
        Object inode = Files.readAttributes(file, BasicFileAttributes.class).fileKey();
        if (mappedByInode.containsKey(inode)) {
            try (FileChannel target = FileChannel.open(file, StandardOpenOption.WRITE)) {
                target.write(mappedByInode.get(inode).duplicate().clear(), 0);
            }
        }
        return new MemoryChannel(channel, onForce, mapped -> mappedByInode.put(inode, mapped));
    }

    @Override
    public DirectoryStream<Path> newDirectoryStream(Path dir, DirectoryStream.Filter<? super Path> filter)
            throws IOException {
        List<Path> entries = new ArrayList<>();
        try (DirectoryStream<Path> all =
                jimfs.newDirectoryStream(unwrap(dir), entry -> filter.accept(disk.wrap(entry)))) {
            all.forEach(entry -> entries.add(disk.wrap(entry)));
        }
        return new DirectoryStream<>() {
            @Override
            public Iterator<Path> iterator() {
                return entries.iterator();
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public SeekableByteChannel newByteChannel(
            Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes) throws IOException {
        return newFileChannel(path, options, attributes);
    }

    @Override
    public void createDirectory(Path dir, FileAttribute<?>... attributes) throws IOException {
        jimfs.createDirectory(unwrap(dir), attributes);
    }

    @Override
    public void delete(Path path) throws IOException {
        jimfs.delete(unwrap(path));
    }

    @Override
    public void move(Path source, Path target, CopyOption... options) throws IOException {
        // Jimfs will not replace a file by an atomic move, as rename does.
        jimfs.move(unwrap(source), unwrap(target), StandardCopyOption.REPLACE_EXISTING);
    }

    @Override
    public void checkAccess(Path path, AccessMode... modes) throws IOException {
        jimfs.checkAccess(unwrap(path), modes);
    }

    @Override
    public <V extends FileAttributeView> V getFileAttributeView(Path path, Class<V> type, LinkOption... options) {
        return jimfs.getFileAttributeView(unwrap(path), type, options);
    }

    @Override
    public <A extends BasicFileAttributes> A readAttributes(Path path, Class<A> type, LinkOption... options)
            throws IOException {
        return jimfs.readAttributes(unwrap(path), type, options);
    }

    @Override
    public String getScheme() {
        return "memory";
    }

    @Override
    public Map<String, Object> readAttributes(Path path, String names, LinkOption... options) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void setAttribute(Path path, String name, Object value, LinkOption... options) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void copy(Path source, Path target, CopyOption... options) {
        throw new UnsupportedOperationException();
    }

    @Override
    public boolean isSameFile(Path one, Path other) {
        throw new UnsupportedOperationException();
    }

    @Override
    public boolean isHidden(Path path) {
        throw new UnsupportedOperationException();
    }

    @Override
    public FileStore getFileStore(Path path) {
        throw new UnsupportedOperationException();
    }

    @Override
    public FileSystem newFileSystem(URI uri, Map<String, ?> settings) {
        throw new UnsupportedOperationException();
    }

    @Override
    public FileSystem getFileSystem(URI uri) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Path getPath(URI uri) {
        throw new UnsupportedOperationException();
    }
}
