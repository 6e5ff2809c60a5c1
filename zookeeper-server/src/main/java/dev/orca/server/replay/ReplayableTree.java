package dev.orca.server.replay;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.jute.InputArchive;
import org.apache.zookeeper.KeeperException.NoNodeException;
import org.apache.zookeeper.KeeperException.NodeExistsException;
import org.apache.zookeeper.Quotas;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Id;
import org.apache.zookeeper.data.Stat;
import org.apache.zookeeper.server.DataNode;
import org.apache.zookeeper.server.DataTree;
import org.apache.zookeeper.server.OrcaTrees;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** ZooKeeper's tree with this package's rules. One thread at a time changes it. */
public final class ReplayableTree extends DataTree {
    /** Grants nothing. An empty list would grant everything. */
    static final List<ACL> CLOSED = List.of(new ACL(0, new Id("digest", "acl-not-in-snapshot:")));

    private static final Logger LOG = LoggerFactory.getLogger(ReplayableTree.class);
    /** The nodes that start with the open ACL, whose uses ZooKeeper does not count. */
    private static final List<String> BUILT_IN = List.of("", Quotas.procZookeeper, Quotas.quotaZookeeper);

    private List<String> loadedWithoutAcl = List.of();
    private boolean comparingWithSnapshot;

    @Override
    public void createNode(
            String path,
            byte @Nullable [] data,
            List<ACL> acl,
            long ephemeralOwner,
            int parentCVersion,
            long zxid,
            long time,
            @Nullable Stat outputStat)
            throws NoNodeException, NodeExistsException {
        if (getNode(path) != null) {
            // With no zxid, since only the create may move the parent's pzxid, and it does not always.
            deleteNode(path, 0);
        }
        super.createNode(path, data, acl, ephemeralOwner, parentCVersion, zxid, time, outputStat);
    }

    @Override
    public void deleteNode(String path, long zxid) throws NoNodeException {
        DataNode node = getNode(path);
        if (node != null && !node.getChildren().isEmpty()) {
            for (String child : List.copyOf(node.getChildren())) {
                deleteNode(path + "/" + child, zxid);
            }
        }
        super.deleteNode(path, zxid);
    }

    /** No ACL may be added before this is done: it could get the number that a node has for its missing one. */
    @Override
    public void deserialize(InputArchive archive, String tag) throws IOException {
        super.deserialize(archive, tag);
        loadedWithoutAcl = everyAclIsCounted() ? List.of() : find(path -> OrcaTrees.lacksAcl(this, getNode(path)));
        loadedWithoutAcl.forEach(path -> OrcaTrees.giveAcl(this, getNode(path), CLOSED));
        if (!loadedWithoutAcl.isEmpty()) {
            LOG.warn(
                    "The snapshot lacks the ACLs of {} nodes, such as {}. They are closed to all but the super user"
                            + " until the transactions that follow it, or that user, set their ACLs",
                    loadedWithoutAcl.size(),
                    loadedWithoutAcl.get(0).isEmpty() ? "/" : loadedWithoutAcl.get(0));
        }
    }

    /**
     * Raises no alarm: a sound snapshot may hold a part of the transaction after its digest. If the tree is really wrong,
     * the next transaction's digest raises one.
     */
    @Override
    public void compareSnapshotDigests(long zxid) {
        comparingWithSnapshot = true;
        try {
            super.compareSnapshotDigests(zxid);
        } finally {
            comparingWithSnapshot = false;
        }
    }

    @Override
    public void reportDigestMismatch(long zxid) {
        if (!comparingWithSnapshot) {
            super.reportDigestMismatch(zxid);
        }
    }

    /** Spares most loads a walk of the tree. */
    private boolean everyAclIsCounted() {
        long uncounted = BUILT_IN.stream()
                .map(this::getNode)
                .filter(node -> node != null && OrcaTrees.hasUncountedAcl(node))
                .count();
        // The root is there twice, as "" and as "/".
        return OrcaTrees.countedAclUses(this) + uncounted == getNodeCount() - 1;
    }

    /** The nodes whose ACL neither the snapshot nor a transaction has given. */
    List<String> stillWithoutAcl() {
        return loadedWithoutAcl.stream()
                .filter(path -> getNode(path) != null && CLOSED.equals(getACL(getNode(path))))
                .toList();
    }

    /** The root is the empty path. */
    List<String> find(Predicate<String> wanted) {
        List<String> found = new ArrayList<>();
        collect("", wanted, found);
        return found;
    }

    private void collect(String path, Predicate<String> wanted, List<String> found) {
        if (wanted.test(path)) {
            found.add(path);
        }
        for (String child : getNode(path).getChildren()) {
            collect(path + "/" + child, wanted, found);
        }
    }
}
