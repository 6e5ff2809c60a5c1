package dev.orca.server.backup;

import dev.orca.core.Zxids;
import dev.orca.server.tree.FrozenTree;
import dev.orca.server.tree.LiveTree;
import dev.orca.tree.Node;
import dev.orca.tree.Tree;
import dev.orca.tree.TreeWriter;
import dev.orca.tree.Txn;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.apache.zookeeper.ZooDefs;
import org.jspecify.annotations.Nullable;

/** A backup whose checksums are good, as a tree in memory. */
public final class Backup {
    static final long MAX_EPOCH = Integer.MAX_VALUE / 2;

    /**
     * The ensemble that a backup is from went on after it. Its clients, and whoever keeps its zxids as fencing tokens,
     * must see no zxid go back, so a restored tree skips more epochs than that ensemble is likely to have had.
     */
    private static final long EPOCHS_SKIPPED = 1000;

    private final TreeWriter tree;
    private final long zxid;
    private final boolean exact;

    Backup(TreeWriter tree, boolean exact) {
        this.tree = tree;
        this.zxid = tree.zxid();
        this.exact = exact;
    }

    /** @param maxFieldBytes the longest value to accept */
    public static Backup read(InputStream uncompressed, int maxFieldBytes) throws IOException {
        return new BackupReader(uncompressed).read(maxFieldBytes);
    }

    public long zxid() {
        return zxid;
    }

    /** False for a snapshot that was taken among writes by ZooKeeper, and shows some of them in part. */
    public boolean isExact() {
        return exact;
    }

    public Contents contents() {
        return Contents.of(tree.publish());
    }

    /** The zxid to seed a folder under. Backups that differ keep different ones. */
    public long zxidToRestore() {
        return zxid + Zxids.start(EPOCHS_SKIPPED);
    }

    /**
     * The epoch to restore it in, over a history that goes on. It grows with that history's, so that a restore wins over
     * an earlier one that a leader took with it when it died.
     */
    public long epochToRestoreOver(long currentEpoch) {
        return Math.max(currentEpoch, Zxids.epoch(zxid)) + EPOCHS_SKIPPED;
    }

    /**
     * The tree to serve. It has no session and no ephemeral: one that has given its lock up since, and still lives, would
     * hold it again.
     *
     * @param config the znode of the ensemble that takes it, which keeps its members and who may change them
     */
    public FrozenTree restoredAt(long newZxid, @Nullable Node config) {
        for (long session : owners(tree.publish())) {
            tree.apply(newZxid, 0, new Txn.CloseSession(session, List.of()));
        }
        tree.setConfig(config == null ? new byte[0] : Objects.requireNonNullElse(config.value(), new byte[0]), 0, 0);
        if (config != null) {
            tree.apply(
                    newZxid,
                    0,
                    new Txn.SetAcl(
                            ZooDefs.CONFIG_NODE,
                            config.acl(),
                            config.storedStat().aversion()));
        }
        tree.setZxid(newZxid);
        return new FrozenTree(new LiveTree(damage -> {}), tree.publish());
    }

    /** Every session, also one that only its ephemerals name. A negative owner that is no session is a TTL. */
    static Set<Long> owners(Tree tree) {
        Set<Long> sessions = new TreeSet<>(tree.sessions().keySet());
        tree.ephemeralsBySession().keySet().stream().filter(owner -> owner > 0).forEach(sessions::add);
        return sessions;
    }
}
