package dev.orca.server.storage;

import dev.orca.server.storage.folder.DataFolder;
import dev.orca.server.storage.folder.Epochs;
import dev.orca.server.storage.folder.SideFile;
import dev.orca.server.storage.folder.SteadyFile;
import dev.orca.server.storage.log.LogScan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Orca's first start on a folder that has no side files. */
final class Adoption {
    private static final Logger LOG = LoggerFactory.getLogger(Adoption.class);
    private static final String FILE_NAME = "adopting";

    private Adoption() {}

    /**
     * Makes the folder for the side files. Returns true if none were lost: the folder is new or holds ZooKeeper's data,
     * and no start on it has been completed.
     */
    static boolean begin(DataFolder folder) throws IOException {
        Files.createDirectories(folder.sideDir());
        for (Path dir :
                Stream.of(folder.dataDir(), folder.dataLogDir()).distinct().toList()) {
            SteadyFile.force(dir);
            forceParent(dir);
        }
        Path adopting = folder.sideDir().resolve(FILE_NAME);
        boolean bare = DataFolder.list(folder.sideDir()).stream()
                .map(DataFolder::nameOf)
                .allMatch(name -> name.startsWith(DataFolder.TEMPORARY_PREFIX) || name.equals("accept-loss"));
        // A witness often has no log, and never has ZooKeeper's data.
        if (bare && (folder.witness() ? folder.dataFiles().isEmpty() : !LogScan.orcaWroteLast(folder))) {
            SideFile.write(adopting, 1, new byte[0]);
        }
        return Files.exists(adopting);
    }

    static void seal(DataFolder folder) throws IOException {
        SideFile.delete(folder.sideDir().resolve(FILE_NAME));
    }

    /**
     * The folder may have been made just now. The parent of a mount point may be on a file system that cannot be forced,
     * and the server's own files are not at stake there.
     */
    private static void forceParent(Path dir) {
        Path parent = dir.getParent();
        try {
            if (parent != null) {
                SteadyFile.force(parent);
            }
        } catch (IOException e) {
            LOG.info("Going on without an fsync of {}: {}", parent, e.toString());
        }
    }

    /**
     * A path with {@code ..} after a symbolic link leads elsewhere than its text suggests. A server that took it by its
     * text has left its data there, and starting without that would lose it silently.
     */
    static void checkNoDataAtTextOf(DataFolder folder) throws IOException {
        Path dataDir = folder.dataDir();
        Path byText = dataDir.normalize();
        DataFolder other = new DataFolder(byText, byText);
        boolean unused = !Files.exists(folder.sideDir());
        if (unused && Files.exists(other.sideDir().resolve(Epochs.FILE_NAME))) {
            throw new IOException("dataDir %s leads to %s, but Orca's data is in %s; name the right one without '..'"
                    .formatted(dataDir, folder.dataDir(), byText));
        }
    }
}
