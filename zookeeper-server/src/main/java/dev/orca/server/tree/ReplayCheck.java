package dev.orca.server.tree;

import dev.orca.tree.Acl;
import dev.orca.tree.Node;
import dev.orca.tree.Tree;
import java.util.List;
import java.util.Optional;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.server.DataTree;
import org.apache.zookeeper.server.OrcaTree;
import org.apache.zookeeper.server.TxnLogEntry;
import org.apache.zookeeper.txn.TxnDigest;
import org.jspecify.annotations.Nullable;

/**
 * Judges a replay by the digest that the snapshot's writer had when it finished.
 *
 * <p>The digests in transactions can only acquit. They are the leader's, and convicting by them would make every sound
 * server give up its tree for that of one damaged leader. A sound leader also gets them wrong, after a {@code multi} that
 * changes both the root and its children.
 *
 * <p>Over a fuzzy snapshot one transaction says too little. A session's close that does not list its nodes cannot move
 * the {@code pzxid} of a parent whose child the snapshot already lacks.
 */
public final class ReplayCheck {
    /** What is wrong with a tree. It is not certain to be damage if sound files can give the same result. */
    public record Flaw(String what, boolean certain) {}

    private enum Digest {
        UNKNOWN,
        SAME,
        DIFFERENT;

        static Digest compare(DataTree tree, int version, long expected) {
            if (version != OrcaTree.DIGEST_VERSION) {
                return UNKNOWN;
            }
            return expected == tree.getTreeDigest() ? SAME : DIFFERENT;
        }
    }

    private final OrcaTree tree;
    private final DataTree.@Nullable ZxidDigest written;
    private Digest ofSnapshot = Digest.UNKNOWN;
    private Digest ofLog = Digest.UNKNOWN;
    private boolean acquitted;
    private boolean unlistedDeletes;
    // What the log has after a snapshot's digest that differs.
    private boolean laterTxn;
    private boolean laterDigest;

    /** Begins with a tree that holds only the snapshot, and has that snapshot's zxid. */
    public ReplayCheck(OrcaTree tree) {
        this.tree = tree;
        this.written = tree.getDigestFromLoadedSnapshot();
        if (written != null) {
            reached(tree.lastProcessedZxid);
            tree.compareSnapshotDigests(tree.lastProcessedZxid);
        }
    }

    /**
     * Call it after each transaction.
     *
     * @param mayBeCutShort true if, as a session's close, it may list only some of the nodes that it deletes
     */
    public void applied(TxnLogEntry entry, boolean mayBeCutShort) {
        if (ofSnapshot == Digest.UNKNOWN && entry.getHeader().getType() == OpCode.closeSession) {
            unlistedDeletes |= mayBeCutShort || entry.getTxn() == null;
        }
        TxnDigest digest = entry.getDigest();
        if (ofSnapshot == Digest.DIFFERENT) {
            laterTxn = true;
            laterDigest |= digest != null;
        }
        reached(entry.getHeader().getZxid());
        if (digest != null) {
            ofLog = Digest.compare(tree, digest.getVersion(), digest.getTreeDigest());
            acquitted |= ofSnapshot == Digest.DIFFERENT && ofLog == Digest.SAME;
        }
    }

    private void reached(long zxid) {
        if (written != null && written.getZxid() == zxid) {
            ofSnapshot = Digest.compare(tree, written.getDigestVersion(), written.getDigest());
        }
    }

    /** What is wrong with the tree. Nothing can be said if the log ends before the snapshot does, as with a backup. */
    public Optional<Flaw> flaw() {
        // The snapshot may hold a part of the transaction after its digest, which only a later digest can show.
        if (ofSnapshot == Digest.DIFFERENT && !acquitted) {
            boolean certain = (laterDigest || !laterTxn) && !unlistedDeletes && hasOnlyAsciiPaths();
            return Optional.of(new Flaw("gives a tree with the wrong digest", certain));
        }
        // After the restore of a fuzzy backup, ZooKeeper runs on without such an ACL, and so no server has it.
        List<String> closed = ofSnapshot == Digest.SAME ? stillWithoutAcl() : List.of();
        return closed.stream().findFirst().map(path -> new Flaw("leaves " + path + " without its ACL", false));
    }

    /** True if the last digest in the log is not this tree's. */
    public boolean differsFromLog() {
        return ofLog == Digest.DIFFERENT;
    }

    /** ZooKeeper digests paths in the platform's charset, which another locale or JDK changes. */
    private boolean hasOnlyAsciiPaths() {
        return tree.live().read(Tree::hasOnlyAsciiPaths);
    }

    /** The nodes whose ACL neither the snapshot nor a transaction has given. */
    private List<String> stillWithoutAcl() {
        return tree.loadedWithoutAcl().stream()
                .filter(path -> {
                    Node node = tree.live().find(path);
                    return node != null && node.acl().equals(Acl.closed());
                })
                .toList();
    }
}
