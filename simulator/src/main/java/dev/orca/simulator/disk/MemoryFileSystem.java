package dev.orca.simulator.disk;

import java.nio.file.FileStore;
import java.nio.file.FileSystem;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.WatchService;
import java.nio.file.attribute.UserPrincipalLookupService;
import java.util.Set;

/** Makes the paths of one process. */
public final class MemoryFileSystem extends FileSystem {
    private final MemoryProvider provider;

    MemoryFileSystem(MemoryProvider provider) {
        this.provider = provider;
    }

    @Override
    public MemoryProvider provider() {
        return provider;
    }

    /** Takes only absolute paths. */
    @Override
    public Path getPath(String first, String... more) {
        Path path = new MemoryPath(this, null, "");
        for (String name : first.substring(1).split("/", -1)) {
            path = path.resolve(name);
        }
        return path;
    }

    @Override
    public void close() {}

    @Override
    public boolean isOpen() {
        return true;
    }

    @Override
    public boolean isReadOnly() {
        return false;
    }

    @Override
    public String getSeparator() {
        return "/";
    }

    @Override
    public Iterable<Path> getRootDirectories() {
        throw new UnsupportedOperationException();
    }

    @Override
    public Iterable<FileStore> getFileStores() {
        throw new UnsupportedOperationException();
    }

    @Override
    public Set<String> supportedFileAttributeViews() {
        throw new UnsupportedOperationException();
    }

    @Override
    public PathMatcher getPathMatcher(String pattern) {
        throw new UnsupportedOperationException();
    }

    @Override
    public UserPrincipalLookupService getUserPrincipalLookupService() {
        throw new UnsupportedOperationException();
    }

    @Override
    public WatchService newWatchService() {
        throw new UnsupportedOperationException();
    }
}
