package dev.orca.simulator.disk;

import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An absolute path, or a bare name. There are no links and no dots.
 *
 * @param parent null for the root and for a bare name
 * @param name empty for the root
 */
public record MemoryPath(MemoryFileSystem system, @Nullable MemoryPath parent, String name) implements Path {
    /** Quicker than the exception that {@code Files.exists} would catch. */
    public boolean exists() {
        return system.provider().find(this) != null;
    }

    boolean isIn(String top) {
        return parent != null && (parent.parent == null ? name.equals(top) : parent.isIn(top));
    }

    @Override
    public FileSystem getFileSystem() {
        return system;
    }

    @Override
    public boolean isAbsolute() {
        return parent != null || name.isEmpty();
    }

    @Override
    public Path getFileName() {
        return new MemoryPath(system, null, name);
    }

    @Override
    public @Nullable Path getParent() {
        return parent;
    }

    @Override
    public Path resolve(String child) {
        return new MemoryPath(system, this, child);
    }

    @Override
    public Path resolve(Path other) {
        return other.isAbsolute() ? other : resolve(other.toString());
    }

    @Override
    public Path resolveSibling(String sibling) {
        return new MemoryPath(system, parent, sibling);
    }

    @Override
    public Path normalize() {
        return this;
    }

    @Override
    public Path toAbsolutePath() {
        return this;
    }

    @Override
    public Path toRealPath(LinkOption... options) {
        return this;
    }

    @Override
    public int compareTo(Path other) {
        MemoryPath path = (MemoryPath) other;
        return Objects.equals(parent, path.parent)
                ? name.compareTo(path.name)
                : toString().compareTo(other.toString());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other == this
                || (other instanceof MemoryPath path && name.equals(path.name) && Objects.equals(parent, path.parent));
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }

    @Override
    public String toString() {
        return parent == null ? name : parent + "/" + name;
    }

    @Override
    public Path getRoot() {
        throw new UnsupportedOperationException();
    }

    @Override
    public int getNameCount() {
        throw new UnsupportedOperationException();
    }

    @Override
    public Path getName(int index) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Path subpath(int begin, int end) {
        throw new UnsupportedOperationException();
    }

    @Override
    public boolean startsWith(Path other) {
        throw new UnsupportedOperationException();
    }

    @Override
    public boolean endsWith(Path other) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Path relativize(Path other) {
        throw new UnsupportedOperationException();
    }

    @Override
    public URI toUri() {
        throw new UnsupportedOperationException();
    }

    @Override
    public WatchKey register(WatchService watcher, WatchEvent.Kind<?>[] events, WatchEvent.Modifier... modifiers) {
        throw new UnsupportedOperationException();
    }
}
