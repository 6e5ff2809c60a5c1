package dev.orca.ensemble;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orca.agent.RewrittenClasses;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * A cache of the JVM's class data archives, one for each class path, which spare a starting server most of its class
 * loading. Whatever goes wrong here, servers start without one.
 */
final class ClassArchives {
    static final String WRITE_OPTION = "-XX:ArchiveClassesAtExit=";

    private static final String ARCHIVE = ".jsa";
    private static final int KEPT = 32;
    private static final Set<Path> ATTEMPTED = ConcurrentHashMap.newKeySet();

    private ClassArchives() {}

    static Optional<Path> find(List<Path> classPath) {
        return placeFor(classPath, ARCHIVE).filter(Files::isRegularFile);
    }

    /** If there is no archive yet, has {@code training} run a server with the given JVM option, and stop it cleanly. */
    static void prepare(List<Path> classPath, Consumer<String> training) {
        Path archive = placeFor(classPath, ARCHIVE).orElse(null);
        if (archive == null || Files.exists(archive) || !ATTEMPTED.add(archive)) {
            return;
        }
        Path draft = archive.resolveSibling(UUID.randomUUID() + ".draft");
        try {
            training.accept(WRITE_OPTION + draft);
            Files.move(draft, archive, StandardCopyOption.ATOMIC_MOVE);
            prune(archive.resolveSibling(""));
        } catch (IOException | EnsembleException e) {
            draft.toFile().delete();
        }
    }

    /** The class path behind a jar of its {@link RewrittenClasses}, unless that cannot be cached. */
    static synchronized Optional<List<Path>> withRewrittenClasses(List<Path> classPath) {
        Path jar = placeFor(classPath, ".jar").orElse(null);
        if (jar == null) {
            return Optional.empty();
        }
        if (!Files.exists(jar)) {
            Path draft = jar.resolveSibling(UUID.randomUUID() + ".draft");
            try {
                RewrittenClasses.write(classPath, draft);
                Files.move(draft, jar, StandardCopyOption.ATOMIC_MOVE);
            } catch (IOException e) {
                draft.toFile().delete();
                return Optional.empty();
            }
        }
        List<Path> longer = new ArrayList<>(List.of(jar));
        longer.addAll(classPath);
        return Optional.of(longer);
    }

    private static void prune(Path cache) throws IOException {
        try (Stream<Path> files = Files.list(cache)) {
            files.map(file -> new Dated(file, file.toFile().lastModified()))
                    .sorted(Comparator.comparingLong(Dated::modifiedMs).reversed())
                    .skip(KEPT)
                    .forEach(old -> old.path().toFile().delete());
        }
    }

    private record Dated(Path path, long modifiedMs) {}

    /** Empty if the class path has a folder, which the JVM cannot archive. */
    private static Optional<Path> placeFor(List<Path> classPath, String suffix) {
        StringBuilder key = new StringBuilder(System.getProperty("java.home") + Runtime.version());
        try {
            for (Path entry : classPath) {
                if (Files.isDirectory(entry)) {
                    return Optional.empty();
                }
                key.append(entry).append(Files.size(entry)).append(Files.getLastModifiedTime(entry));
            }
            return Optional.of(
                    cache().resolve(UUID.nameUUIDFromBytes(key.toString().getBytes(UTF_8)) + suffix));
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    /** An archive is code, so the folder must be ours alone. */
    private static Path cache() throws IOException {
        String user = System.getProperty("user.name");
        Path cache = Path.of(System.getProperty("java.io.tmpdir"), "orca-class-archives-" + user);
        var ownerOnly = PosixFilePermissions.fromString("rwx------");
        try {
            return Files.createDirectory(cache, PosixFilePermissions.asFileAttribute(ownerOnly));
        } catch (FileAlreadyExistsException e) {
            if (!Files.getOwner(cache, LinkOption.NOFOLLOW_LINKS).getName().equals(user)
                    || !Files.getPosixFilePermissions(cache, LinkOption.NOFOLLOW_LINKS)
                            .equals(ownerOnly)) {
                throw e;
            }
            return cache;
        }
    }
}
