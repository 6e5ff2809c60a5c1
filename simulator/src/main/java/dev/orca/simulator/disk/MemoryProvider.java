package dev.orca.simulator.disk;

import dev.orca.simulator.machine.ServerProcess;
import java.io.IOException;
import java.net.URI;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.AccessMode;
import java.nio.file.CopyOption;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileStore;
import java.nio.file.FileSystem;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.FileAttributeView;
import java.nio.file.attribute.FileTime;
import java.nio.file.spi.FileSystemProvider;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The file calls of one process, as far as the server makes them. */
public final class MemoryProvider extends FileSystemProvider {
    /** A start asks for dozens of files that are not there, and a stack trace costs more than the rest of the call. */
    private static final class Missing extends NoSuchFileException {
        private static final long serialVersionUID = 1;

        Missing(Path path) {
            super(path.toString());
        }

        @Override
        public synchronized Throwable fillInStackTrace() {
            return this;
        }
    }

    private static final class Present extends FileAlreadyExistsException {
        private static final long serialVersionUID = 1;

        Present(Path path) {
            super(path.toString());
        }

        @Override
        public synchronized Throwable fillInStackTrace() {
            return this;
        }
    }

    private record Attributes(boolean isDirectory, long size, Object fileKey) implements BasicFileAttributes {
        @Override
        public FileTime lastModifiedTime() {
            return FileTime.fromMillis(0);
        }

        @Override
        public FileTime lastAccessTime() {
            return lastModifiedTime();
        }

        @Override
        public FileTime creationTime() {
            return lastModifiedTime();
        }

        @Override
        public boolean isRegularFile() {
            return !isDirectory;
        }

        @Override
        public boolean isSymbolicLink() {
            return false;
        }

        @Override
        public boolean isOther() {
            return false;
        }
    }

    private final Volume volume;
    private final ServerProcess process;

    MemoryProvider(Volume volume, ServerProcess process) {
        this.volume = volume;
        this.process = process;
    }

    @Nullable
    Inode find(MemoryPath path) {
        if (path.parent() == null) {
            checkAlive();
            return volume.root();
        }
        return find(path.parent()) instanceof Folder folder ? folder.cached().get(path.name()) : null;
    }

    private Inode existing(Path path) throws NoSuchFileException {
        Inode found = find((MemoryPath) path);
        if (found == null) {
            throw new Missing(path);
        }
        return found;
    }

    private void checkAlive() {
        if (!process.isAlive()) {
            throw new ServerProcess.Death();
        }
    }

    void beforeChange(MemoryPath path, boolean needsSpace) throws IOException {
        checkAlive();
        volume.beforeChange(path, needsSpace);
    }

    void forced() {
        volume.changed();
        process.fsynced();
    }

    private Folder parentOf(Path path) throws NoSuchFileException {
        return (Folder) existing(Objects.requireNonNull(path.getParent()));
    }

    private <T extends Inode> T create(MemoryPath path, T inode) throws IOException {
        if (find(path) != null) {
            throw new Present(path);
        }
        Folder parent = parentOf(path);
        beforeChange(path, true);
        parent.change(null, path.name(), inode);
        return inode;
    }

    @Override
    public FileChannel newFileChannel(Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes)
            throws IOException {
        MemoryPath file = (MemoryPath) path;
        boolean creates = options.contains(StandardOpenOption.CREATE_NEW);
        return new MemoryChannel(this, file, creates ? create(file, new StoredFile()) : existing(file));
    }

    @Override
    public SeekableByteChannel newByteChannel(
            Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes) throws IOException {
        return newFileChannel(path, options, attributes);
    }

    @Override
    public DirectoryStream<Path> newDirectoryStream(Path dir, DirectoryStream.Filter<? super Path> all)
            throws IOException {
        List<Path> entries = entries(dir);
        return new DirectoryStream<>() {
            @Override
            public Iterator<Path> iterator() {
                return entries.iterator();
            }

            @Override
            public void close() {}
        };
    }

    public List<Path> entries(Path dir) throws IOException {
        List<Path> entries = new ArrayList<>();
        ((Folder) existing(dir)).cached().keySet().forEach(name -> entries.add(dir.resolve(name)));
        return entries;
    }

    @Override
    public void createDirectory(Path dir, FileAttribute<?>... attributes) throws IOException {
        create((MemoryPath) dir, new Folder());
    }

    @Override
    public void delete(Path path) throws IOException {
        Inode inode = existing(path);
        beforeChange((MemoryPath) path, false);
        parentOf(path).change(((MemoryPath) path).name(), null, inode);
    }

    @Override
    public boolean deleteIfExists(Path path) throws IOException {
        boolean exists = ((MemoryPath) path).exists();
        if (exists) {
            delete(path);
        }
        return exists;
    }

    /** Within one folder. */
    @Override
    public void move(Path source, Path target, CopyOption... options) throws IOException {
        Inode inode = existing(source);
        beforeChange((MemoryPath) target, false);
        parentOf(target).change(((MemoryPath) source).name(), ((MemoryPath) target).name(), inode);
    }

    @Override
    public void checkAccess(Path path, AccessMode... modes) throws IOException {
        existing(path);
    }

    @Override
    public <A extends BasicFileAttributes> A readAttributes(Path path, Class<A> type, LinkOption... options)
            throws IOException {
        Inode inode = existing(path);
        return type.cast(new Attributes(
                inode instanceof Folder, inode instanceof StoredFile file ? file.cached().length : 0, path));
    }

    @Override
    public String getScheme() {
        return "simulated";
    }

    @Override
    public FileSystem newFileSystem(URI uri, Map<String, ?> environment) {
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
    public <V extends FileAttributeView> V getFileAttributeView(Path path, Class<V> type, LinkOption... options) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Map<String, Object> readAttributes(Path path, String attributes, LinkOption... options) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void setAttribute(Path path, String attribute, Object value, LinkOption... options) {
        throw new UnsupportedOperationException();
    }
}
