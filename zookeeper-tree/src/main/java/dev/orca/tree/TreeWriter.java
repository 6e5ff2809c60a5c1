package dev.orca.tree;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Applies committed transactions and publishes versions. One thread owns it at a time. Its own reads show all that it
 * has applied, published or not.
 *
 * <p>If a change throws, part of it may be applied. The writer then refuses every call, so no one sees that part.
 */
public final class TreeWriter implements TreeView {
    private static final int CONFIG_VERSION = -1;

    private final Draft draft;
    private final Rules rules;
    private long zxid;
    private boolean midChange;
    /** Null once anything has been applied after it. */
    private @Nullable Tree published;

    TreeWriter(Draft draft) {
        this.draft = draft;
        this.rules = new Rules(draft);
    }

    /** The tree of a new ensemble: the root, and ZooKeeper's own three znodes. */
    public static TreeWriter empty(TreeSettings settings) {
        Ledger ledger = new Ledger(settings);
        byte[] value = new byte[0];
        Header root = ledger.add(NodePath.ROOT, StoredStat.created(0, 0, Owners.NONE), Acl.open(), value, 0);
        TreeWriter writer = new TreeWriter(new Draft(ledger, root.toCell(NodePath.ROOT, value)));
        writer.rules.addSystemNode(SystemPaths.ZOOKEEPER, 0, Acl.open());
        writer.rules.addSystemNode(SystemPaths.QUOTA, 0, Acl.open());
        writer.rules.addSystemNode(SystemPaths.CONFIG, CONFIG_VERSION, Acl.readOnly());
        return writer;
    }

    /** The zxid and the time are those of the transaction's header. */
    public Applied apply(long txnZxid, long time, Txn txn) {
        begin();
        Applied applied = run(txn, txnZxid, time);
        zxid = Math.max(zxid, txnZxid);
        midChange = false;
        return applied;
    }

    /** Shows the configuration that a server starts with, outside any transaction. Very old snapshots lack the znode. */
    public Applied setConfig(byte[] config, long configVersion, long time) {
        begin();
        rules.addSystemNode(SystemPaths.CONFIG, CONFIG_VERSION, Acl.readOnly());
        Applied applied =
                run(new Txn.SetData(SystemPaths.CONFIG.toString(), config, CONFIG_VERSION), configVersion, time);
        midChange = false;
        return applied;
    }

    /** For a zxid that no transaction brought: that of a snapshot, or the start of an epoch. */
    public void setZxid(long newZxid) {
        zxid = newZxid;
        published = null;
    }

    /** A version with all that has been applied. It costs little, but the next changes must copy what they touch. */
    public Tree publish() {
        requireWhole();
        if (published == null) {
            published = draft.ledger().publish(draft.root(), zxid);
        }
        return published;
    }

    private void begin() {
        requireWhole();
        midChange = true;
        published = null;
    }

    private Applied run(Txn txn, long txnZxid, long time) {
        List<Change> changes = new ArrayList<>(2);
        return new Applied(rules.apply(txn, txnZxid, time, changes), changes);
    }

    private void requireWhole() {
        if (midChange) {
            throw new IllegalStateException("A change after zxid 0x" + Long.toHexString(zxid) + " broke off halfway");
        }
    }

    @Override
    public long zxid() {
        return zxid;
    }

    @Override
    public @Nullable Node find(String path) {
        requireWhole();
        Object entry = NodePath.of(path).findIn(draft.root());
        return entry == null
                ? null
                : new Node(entry, draft.ledger().acls(), draft.ledger().owners());
    }

    @Override
    public List<String> ephemerals(long session) {
        requireWhole();
        return Mortals.paths(draft.ledger().mortals(), Lifetime.EPHEMERAL, session);
    }

    @Override
    public @Nullable String nearestQuota(String path) {
        requireWhole();
        return draft.ledger().hasQuotas() ? Quotas.nearest(draft.root(), NodePath.of(path)) : null;
    }

    @Override
    public long zooKeeperDigest() {
        requireWhole();
        return draft.ledger().zooKeeperDigest();
    }

    @Override
    public long orcaDigest() {
        requireWhole();
        return draft.ledger().orcaDigest();
    }
}
