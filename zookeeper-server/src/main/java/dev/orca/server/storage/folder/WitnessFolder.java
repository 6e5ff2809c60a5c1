package dev.orca.server.storage.folder;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.zookeeper.server.persistence.Util;
import org.apache.zookeeper.server.quorum.QuorumPeer;

/** Keeps a witness's folder and a data voter's from being taken for each other. */
public final class WitnessFolder {
    /** ZooKeeper does not start beside a log without a snapshot, nor with an epoch that is no number. */
    private static final String FALSE_LOG = Util.makeLogName(1);

    private static final byte[] NOTICE = "the folder of an Orca witness, which holds no tree\n".getBytes(US_ASCII);

    private WitnessFolder() {}

    /** Why a server of that kind must not use the folder, if so. It changes nothing. */
    public static Optional<String> obstacle(DataFolder folder) throws IOException {
        DataFolder asVoter = new DataFolder(folder.dataDir(), folder.dataLogDir());
        String emptying = " move " + asVoter.versionDirs() + " and " + folder.sideDir() + " away";
        if (!folder.witness()) {
            DataFolder found = DataFolder.asFound(folder.dataDir(), folder.dataLogDir());
            return found.witness()
                    ? Optional.of(folder.dataDir()
                            + " is a witness's folder. Set orca.witness=true; or, to make this server a"
                            + " data voter," + emptying + ", and " + found.versionDirs())
                    : Optional.empty();
        }
        for (Path file : asVoter.dataFiles()) {
            if (!Arrays.equals(SteadyFile.head(file, NOTICE.length + 1), NOTICE)) {
                return Optional.of("orca.witness=true, but " + file + " belongs to a tree. Remove that line; or, if a"
                        + " quorum of other data voters has the tree," + emptying);
            }
        }
        return Optional.empty();
    }

    /** Makes the folders, and for a witness the files that stop ZooKeeper. */
    public static void prepare(DataFolder folder) throws IOException {
        Optional<String> obstacle = obstacle(folder);
        if (obstacle.isPresent()) {
            throw new IOException(obstacle.get());
        }
        if (folder.witness()) {
            DataFolder asVoter = new DataFolder(folder.dataDir(), folder.dataLogDir());
            for (Path dir : List.of(folder.snapDir(), folder.logDir(), asVoter.snapDir(), asVoter.logDir())) {
                Files.createDirectories(dir);
            }
            for (Path file :
                    List.of(asVoter.resolve(FALSE_LOG), asVoter.snapDir().resolve(QuorumPeer.CURRENT_EPOCH_FILENAME))) {
                if (!Files.exists(file)) {
                    SteadyFile.replace(file, NOTICE);
                }
            }
        }
    }
}
