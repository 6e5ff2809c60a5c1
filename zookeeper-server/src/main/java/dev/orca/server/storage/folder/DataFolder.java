package dev.orca.server.storage.folder;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.zookeeper.server.persistence.FileSnap;
import org.apache.zookeeper.server.persistence.FileTxnLog;
import org.apache.zookeeper.server.persistence.FileTxnSnapLog;
import org.apache.zookeeper.server.persistence.Util;

/**
 * Where one server's files are. Logs and snapshots are listed by the zxid in their names; ZooKeeper and its purge
 * ignore every other name.
 *
 * @param witness its files have ZooKeeper's formats and hold no tree, so they lie where ZooKeeper does not look
 */
public record DataFolder(Path dataDir, Path dataLogDir, boolean witness) {
    public static final String TEMPORARY_PREFIX = "tmp.";
    private static final String VERSION_FOLDER = FileTxnSnapLog.version + FileTxnSnapLog.VERSION;

    private static final String WITNESS_FOLDER = "witness";

    public DataFolder {
        // Not normalised: after a symbolic link, ".." is the parent of the link's target.
        dataDir = dataDir.toAbsolutePath();
        dataLogDir = dataLogDir.toAbsolutePath();
    }

    public DataFolder(Path dataDir, Path dataLogDir) {
        this(dataDir, dataLogDir, false);
    }

    /** As whatever kind of server has last used it. */
    public static DataFolder asFound(Path dataDir, Path dataLogDir) {
        return new DataFolder(dataDir, dataLogDir, Files.isDirectory(dataDir.resolve(WITNESS_FOLDER)));
    }

    public Path snapDir() {
        return dataDir.resolve(witness ? WITNESS_FOLDER : VERSION_FOLDER);
    }

    public Path logDir() {
        return dataLogDir.resolve(witness ? WITNESS_FOLDER : VERSION_FOLDER);
    }

    public Path sideDir() {
        return dataDir.resolve("orca");
    }

    /** One folder, or two if the logs have their own. */
    public List<Path> versionDirs() {
        return Stream.of(snapDir(), logDir()).distinct().toList();
    }

    public NavigableMap<Long, Path> logs() throws IOException {
        return byZxid(logDir(), FileTxnLog.LOG_FILE_PREFIX);
    }

    public NavigableMap<Long, Path> snapshots() throws IOException {
        return byZxid(snapDir(), FileSnap.SNAPSHOT_FILE_PREFIX);
    }

    /** Every log and snapshot, also two snapshots of one zxid that are compressed differently. */
    public List<Path> dataFiles() throws IOException {
        List<Path> files = new ArrayList<>(named(logDir(), FileTxnLog.LOG_FILE_PREFIX));
        files.addAll(named(snapDir(), FileSnap.SNAPSHOT_FILE_PREFIX));
        return files;
    }

    /** Where the log or snapshot of this name belongs. */
    public Path resolve(String name) {
        return (Util.isLogFileName(name) ? logDir() : snapDir()).resolve(name);
    }

    /** Where the log or snapshot of this name is built. */
    public Path staged(String name) {
        return resolve(name).resolveSibling(TEMPORARY_PREFIX + name);
    }

    public void forceEntries() throws IOException {
        for (Path dir : versionDirs()) {
            SteadyFile.force(dir);
        }
    }

    public void deleteTemporaries() throws IOException {
        for (Path dir : versionDirs()) {
            for (Path file : list(dir)) {
                if (nameOf(file).startsWith(TEMPORARY_PREFIX)) {
                    Files.delete(file);
                }
            }
        }
    }

    public static List<Path> list(Path dir) throws IOException {
        try (Stream<Path> files = Files.list(dir)) {
            return files.sorted().toList();
        } catch (NoSuchFileException e) {
            return List.of();
        }
    }

    public static String nameOf(Path file) {
        return String.valueOf(file.getFileName());
    }

    public static Path parentOf(Path file) {
        return Objects.requireNonNull(file.toAbsolutePath().getParent());
    }

    private static List<Path> named(Path dir, String prefix) throws IOException {
        return list(dir).stream()
                .filter(file -> Util.getZxidFromName(nameOf(file), prefix) >= 0)
                .toList();
    }

    private static NavigableMap<Long, Path> byZxid(Path dir, String prefix) throws IOException {
        NavigableMap<Long, Path> files = new TreeMap<>();
        for (Path file : named(dir, prefix)) {
            files.putIfAbsent(Util.getZxidFromName(nameOf(file), prefix), file);
        }
        return files;
    }
}
