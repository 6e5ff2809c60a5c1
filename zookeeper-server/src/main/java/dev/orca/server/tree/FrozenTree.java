package dev.orca.server.tree;

import dev.orca.tree.DamagedTreeException;
import dev.orca.tree.SnapshotWriter;
import dev.orca.tree.Tree;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.jute.BinaryOutputArchive;
import org.apache.jute.OutputArchive;
import org.apache.zookeeper.server.DataTree;
import org.apache.zookeeper.server.OrcaFields;
import org.apache.zookeeper.server.OrcaTree;
import org.apache.zookeeper.server.ZooKeeperServer;
import org.apache.zookeeper.server.util.SerializeUtils;

/**
 * One version, in the shape that ZooKeeper's code for snapshots takes, and good for nothing else. The name, sessions,
 * znodes, digest and closing zxid of such a snapshot are all of one moment.
 */
public final class FrozenTree extends DataTree {
    private final LiveTree owner;
    private final Tree version;

    public FrozenTree(LiveTree owner, Tree version) {
        this.owner = owner;
        this.version = version;
        lastProcessedZxid = version.zxid();
        shutdownWatcher();
    }

    public Tree version() {
        return version;
    }

    public ConcurrentHashMap<Long, Integer> sessions() {
        return new ConcurrentHashMap<>(owner.checked(version::sessions));
    }

    /** What a learner is sent. */
    public void serializeWithSessions(OutputArchive archive) throws IOException {
        SerializeUtils.serializeSnapshot(this, archive, sessions());
    }

    /** Throws if a snapshot would meet damage. It costs a walk of the tree. */
    public void verify() throws IOException {
        serializeWithSessions(BinaryOutputArchive.getArchive(OutputStream.nullOutputStream()));
    }

    @Override
    public void serialize(OutputArchive archive, String tag) throws IOException {
        try {
            SnapshotWriter.write(version, OrcaFields.outputOf(archive));
        } catch (DamagedTreeException e) {
            throw owner.condemn(e);
        }
    }

    @Override
    public boolean serializeZxidDigest(OutputArchive archive) throws IOException {
        if (ZooKeeperServer.isDigestEnabled()) {
            archive.writeLong(version.zxid(), "zxid");
            archive.writeInt(OrcaTree.DIGEST_VERSION, "digestVersion");
            archive.writeLong(version.zooKeeperDigest(), "digest");
        }
        return ZooKeeperServer.isDigestEnabled();
    }
}
