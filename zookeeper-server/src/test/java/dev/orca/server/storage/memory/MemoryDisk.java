package dev.orca.server.storage.memory;

import com.google.common.jimfs.Configuration;
import com.google.common.jimfs.Jimfs;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.file.FileStore;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.WatchService;
import java.nio.file.attribute.UserPrincipalLookupService;
import java.nio.file.spi.FileSystemProvider;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/** Jimfs, with the two things that storage needs and it lacks: forcing a folder, and mapping a file. For one thread. */
public final class MemoryDisk extends FileSystem {
    private final FileSystem jimfs = Jimfs.newFileSystem(Configuration.unix().toBuilder()
            .setAttributeViews("basic", "owner", "posix")
            .build());
    private final MemoryProvider provider = new MemoryProvider(this, jimfs.provider());

    /** Jimfs's path, except that it leads to this file system. */
    private record Disguise(MemoryDisk disk, Path inner) implements InvocationHandler {
        @Override
        public Object invoke(Object self, Method method, Object[] arguments) throws Throwable {
            if (method.getName().equals("getFileSystem")) {
                return disk;
            }
            Object[] plain = Arrays.stream(arguments == null ? new Object[0] : arguments)
                    .map(argument -> argument instanceof Path path ? unwrap(path) : argument)
                    .toArray();
            try {
                Object result = method.invoke(inner, plain);
                return result instanceof Path path ? disk.wrap(path) : result;
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        }
    }

    public MemoryDisk() throws IOException {
        boot("first");
    }

    /** Gives the machine another boot id. */
    public void boot(String id) throws IOException {
        Files.writeString(
                Files.createDirectories(jimfs.getPath("/proc/sys/kernel/random"))
                        .resolve("boot_id"),
                id);
    }

    /** The files and folders that were forced, in order. */
    public List<String> forced() {
        return provider.forced;
    }

    Path wrap(Path inner) {
        return (Path) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Path.class}, new Disguise(this, inner));
    }

    static Path unwrap(Path path) {
        return Proxy.isProxyClass(path.getClass()) ? ((Disguise) Proxy.getInvocationHandler(path)).inner() : path;
    }

    @Override
    public Path getPath(String first, String... more) {
        return wrap(jimfs.getPath(first, more));
    }

    @Override
    public FileSystemProvider provider() {
        return provider;
    }

    @Override
    public void close() throws IOException {
        jimfs.close();
    }

    @Override
    public boolean isOpen() {
        return jimfs.isOpen();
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
        return List.of(getPath("/"));
    }

    @Override
    public Iterable<FileStore> getFileStores() {
        return jimfs.getFileStores();
    }

    @Override
    public Set<String> supportedFileAttributeViews() {
        return jimfs.supportedFileAttributeViews();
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
