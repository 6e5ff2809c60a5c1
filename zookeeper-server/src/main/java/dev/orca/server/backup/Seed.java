package dev.orca.server.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orca.core.Zxids;
import dev.orca.server.storage.folder.DataFolder;
import dev.orca.server.storage.folder.SteadyFile;
import dev.orca.server.storage.snapshot.SnapshotFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Optional;
import org.apache.zookeeper.server.persistence.Util;
import org.apache.zookeeper.server.quorum.QuorumPeer;

/** Fills a new server's folder from a backup. To ZooKeeper and to Orca it is then the folder of a server that has stopped. */
public final class Seed {
    private Seed() {}

    /** What keeps the folder from being seeded, if anything. */
    public static Optional<Path> obstacle(DataFolder folder) throws IOException {
        for (Path dir : List.of(folder.snapDir(), folder.logDir(), folder.sideDir())) {
            if (!DataFolder.list(dir).isEmpty()) {
                return Optional.of(dir);
            }
        }
        return Optional.empty();
    }

    /** The folder gets all of it or nothing. Returns the zxid that its server starts from. */
    public static long plant(Backup backup, DataFolder folder) throws IOException {
        long zxid = backup.zxidToRestore();
        Path staged = Files.createDirectories(folder.dataDir().resolve(DataFolder.TEMPORARY_PREFIX + "restore"));
        for (Path leftOver : DataFolder.list(staged)) {
            Files.delete(leftOver);
        }
        SnapshotFile.write(staged.resolve(Util.makeSnapshotName(zxid)), backup.restoredAt(zxid, null));
        for (String name : List.of(QuorumPeer.ACCEPTED_EPOCH_FILENAME, QuorumPeer.CURRENT_EPOCH_FILENAME)) {
            SteadyFile.replace(
                    staged.resolve(name), Long.toString(Zxids.epoch(zxid)).getBytes(UTF_8));
        }
        Files.move(staged, folder.snapDir(), StandardCopyOption.ATOMIC_MOVE);
        SteadyFile.force(folder.dataDir());
        Files.createDirectories(folder.logDir());
        return zxid;
    }
}
