package org.apache.zookeeper.server;

import dev.orca.server.exit.Fatal;
import dev.orca.server.tree.DigestLog;
import dev.orca.server.tree.FrozenTree;
import dev.orca.server.tree.Jute;
import dev.orca.server.tree.LiveTree;
import dev.orca.server.tree.MissedChanges;
import dev.orca.server.tree.NodeView;
import dev.orca.server.tree.Reads;
import dev.orca.server.tree.Txns;
import dev.orca.server.tree.WatchTables;
import dev.orca.server.tree.Watches;
import dev.orca.server.tree.Writes;
import dev.orca.tree.Applied;
import dev.orca.tree.Change;
import dev.orca.tree.DamagedTreeException;
import dev.orca.tree.Tree;
import dev.orca.tree.Txn;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.jute.InputArchive;
import org.apache.jute.OutputArchive;
import org.apache.jute.Record;
import org.apache.zookeeper.KeeperException.NoNodeException;
import org.apache.zookeeper.KeeperException.NodeExistsException;
import org.apache.zookeeper.Watcher;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Stat;
import org.apache.zookeeper.server.watch.WatchesPathReport;
import org.apache.zookeeper.server.watch.WatchesReport;
import org.apache.zookeeper.server.watch.WatchesSummary;
import org.apache.zookeeper.txn.TxnHeader;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Forwards ZooKeeper's use of its tree to Orca's. The superclass keeps the watches and compares digests, and its own
 * znodes stay unused. Internal to Orca.
 */
@NullMarked
public final class OrcaTree extends DataTree {
    public static final int DIGEST_VERSION = new DigestCalculator().getDigestVersion();

    private static final Logger LOG = LoggerFactory.getLogger(OrcaTree.class);

    private final LiveTree live;
    private final Reads reads;
    private final Writes writes;
    private final WatchTables allWatches = new WatchTables();
    private final DigestLog digests = new DigestLog();
    private List<String> loadedWithoutAcl = List.of();
    private boolean comparingWithSnapshot;
    private volatile @Nullable MissedChanges missed;

    /** A server without Orca's storage has no way to load its tree again but to start again. */
    public OrcaTree() {
        this(damage -> Fatal.exit("its tree is damaged in memory", damage));
    }

    public OrcaTree(Consumer<DamagedTreeException> onDamage) {
        this(new LiveTree(onDamage));
    }

    private OrcaTree(LiveTree live) {
        Watches watches = OrcaFields.watchesOf(this);
        this.live = live;
        allWatches.add(watches);
        reads = new Reads(live, watches);
        writes = new Writes(live, watches);
    }

    /** A tree for a lane on another thread: it starts as this one is now, and has watches of its own. */
    public OrcaTree newView() {
        OrcaTree view = new OrcaTree(live.newView(version()));
        view.lastProcessedZxid = lastProcessedZxid;
        allWatches.add(view.writes.watches());
        return view;
    }

    public void closeView(OrcaTree view) {
        allWatches.remove(view.writes.watches());
        view.shutdownWatcher();
    }

    /** On a view: a transaction has been applied to the tree itself. */
    public void passed(long zxid, List<Change> changes) {
        lastProcessedZxid = zxid;
        writes.watches().fire(live, changes, zxid);
    }

    /** Those that this tree, or this view, fires. */
    public Watches watches() {
        return writes.watches();
    }

    /** Notes what each transaction changes from now on, in the place of any earlier notes. No transaction may be under way. */
    public MissedChanges noteChanges() {
        Optional.ofNullable(missed).ifPresent(MissedChanges::giveUp);
        MissedChanges fresh = new MissedChanges();
        missed = fresh;
        return fresh;
    }

    public void stopNoting(MissedChanges noted) {
        if (noted.equals(missed)) {
            missed = null;
        }
    }

    public LiveTree live() {
        return live;
    }

    public DigestLog digests() {
        return digests;
    }

    /** ZooKeeper sets the zxid itself, for a snapshot and for the start of an epoch. */
    public Tree version() {
        synchronized (live) {
            return live.version(lastProcessedZxid);
        }
    }

    public FrozenTree freeze() {
        return new FrozenTree(live, version());
    }

    @Override
    public ProcessTxnResult processTxn(TxnHeader header, @Nullable Record body, boolean partOfMulti) {
        long zxid = header.getZxid();
        Txn txn = Txns.of(header, body);
        Applied applied = writes.apply(zxid, header.getTime(), txn, () -> reached(zxid));
        MissedChanges noted = missed;
        if (noted != null) {
            noted.add(zxid, applied.changes());
        }
        return Txns.result(header, body, txn, applied);
    }

    private void reached(long zxid) {
        if (zxid > lastProcessedZxid) {
            lastProcessedZxid = zxid;
        }
        if (getDigestFromLoadedSnapshot() == null) {
            digests.note(new DigestLog.Point(zxid, getTreeDigest(), live.orcaDigest()));
        } else {
            compareSnapshotDigests(zxid);
        }
    }

    @Override
    public void createNode(
            String path,
            byte @Nullable [] value,
            @Nullable List<ACL> acl,
            long owner,
            int parentCversion,
            long zxid,
            long time,
            @Nullable Stat stat)
            throws NoNodeException, NodeExistsException {
        if (live.find(path) != null) {
            throw new NodeExistsException();
        }
        writes.applyToExisting(zxid, time, new Txn.Create(path, value, Jute.acl(acl), owner, parentCversion));
        reads.acl(path, stat);
    }

    @Override
    public void deleteNode(String path, long zxid) throws NoNodeException {
        writes.applyToExisting(zxid, 0, new Txn.Delete(path));
    }

    @Override
    public @Nullable Stat setData(String path, byte @Nullable [] value, int version, long zxid, long time)
            throws NoNodeException {
        return writes.applyToExisting(zxid, time, new Txn.SetData(path, value, version));
    }

    @Override
    public @Nullable Stat setACL(String path, @Nullable List<ACL> acl, int aversion) throws NoNodeException {
        return writes.applyToExisting(0, 0, new Txn.SetAcl(path, Jute.acl(acl), aversion));
    }

    @Override
    void killSession(long session, long zxid) {
        Optional.ofNullable(missed).ifPresent(MissedChanges::giveUp);
        writes.applyDirectly(zxid, 0, new Txn.CloseSession(session, List.of()));
    }

    /** For ephemerals whose session is in no snapshot and no log. */
    public void addSession(long session, int timeoutMillis) {
        writes.applyDirectly(0, 0, new Txn.OpenSession(session, timeoutMillis));
    }

    /** Setting the configuration adds the znode. */
    @Override
    public void addConfigNode() {}

    @Override
    public @Nullable DataNode getNode(String path) {
        return NodeView.find(live, path);
    }

    @Override
    public List<ACL> getACL(DataNode node) {
        return ((NodeView) node).acl();
    }

    @Override
    public List<ACL> getACL(String path, @Nullable Stat stat) throws NoNodeException {
        return reads.acl(path, stat);
    }

    @Override
    public byte @Nullable [] getData(String path, @Nullable Stat stat, @Nullable Watcher watcher)
            throws NoNodeException {
        return reads.value(path, stat, watcher);
    }

    @Override
    public Stat statNode(String path, @Nullable Watcher watcher) throws NoNodeException {
        return reads.stat(path, watcher);
    }

    @Override
    public List<String> getChildren(String path, @Nullable Stat stat, @Nullable Watcher watcher)
            throws NoNodeException {
        return reads.children(path, stat, watcher);
    }

    @Override
    public int getAllChildrenNumber(String path) {
        return reads.descendants(path);
    }

    @Override
    public @Nullable String getMaxPrefixWithQuota(String path) {
        return live.nearestQuota(path);
    }

    @Override
    public Set<String> getEphemerals(long session) {
        return new LinkedHashSet<>(live.ephemerals(session));
    }

    @Override
    public Map<Long, Set<String>> getEphemerals() {
        Map<Long, Set<String>> all = new HashMap<>();
        live.read(Tree::ephemeralsBySession).forEach((session, paths) -> all.put(session, new LinkedHashSet<>(paths)));
        return all;
    }

    @Override
    public void dumpEphemerals(PrintWriter out) {
        Map<Long, List<String>> all = live.read(Tree::ephemeralsBySession);
        out.println("Sessions with Ephemerals (" + all.size() + "):");
        all.forEach((session, paths) -> {
            out.println("0x" + Long.toHexString(session) + ":");
            paths.forEach(path -> out.println("\t" + path));
        });
    }

    /** Those that own ephemerals. */
    @Override
    public Collection<Long> getSessions() {
        return live.read(Tree::ephemeralsBySession).keySet();
    }

    @Override
    public Set<String> getContainers() {
        return new HashSet<>(live.read(Tree::containers));
    }

    @Override
    public Set<String> getTtls() {
        return new HashSet<>(live.read(Tree::ttls));
    }

    @Override
    public void removeCnxn(Watcher connection) {
        allWatches.forget(connection);
    }

    @Override
    public int getWatchCount() {
        return allWatches.count();
    }

    @Override
    public synchronized WatchesReport getWatches() {
        return allWatches.bySession();
    }

    @Override
    public synchronized WatchesPathReport getWatchesByPath() {
        return allWatches.byPath();
    }

    @Override
    public synchronized WatchesSummary getWatchesSummary() {
        return allWatches.summary();
    }

    @Override
    public synchronized void dumpWatchesSummary(PrintWriter out) {
        allWatches.printSummary(out);
    }

    @Override
    public synchronized void dumpWatches(PrintWriter out, boolean byPath) {
        allWatches.print(out, byPath);
    }

    @Override
    public int getNodeCount() {
        return Math.toIntExact(live.read(Tree::reportedNodeCount));
    }

    @Override
    public int getEphemeralsCount() {
        return Math.toIntExact(live.read(Tree::ephemeralCount));
    }

    @Override
    public int aclCacheSize() {
        return live.read(Tree::aclCount);
    }

    /** The superclass's constructor calls this too, before there is a tree. */
    @Override
    public long approximateDataSize() {
        return live == null ? 0 : cachedApproximateDataSize();
    }

    @Override
    public long cachedApproximateDataSize() {
        return live.read(Tree::reportedDataSize);
    }

    @Override
    public long getTreeDigest() {
        return ZooKeeperServer.isDigestEnabled() ? live.zooKeeperDigest() : 0;
    }

    @Override
    public @Nullable ZxidDigest getLastProcessedZxidDigest() {
        return digests.last().map(this::zooKeeperDigest).orElse(null);
    }

    @Override
    public List<ZxidDigest> getDigestLog() {
        return digests.regular().stream().map(this::zooKeeperDigest).toList();
    }

    private ZxidDigest zooKeeperDigest(DigestLog.Point point) {
        return new ZxidDigest(point.zxid(), DIGEST_VERSION, point.zooKeeper());
    }

    /**
     * Raises no alarm: a sound snapshot of ZooKeeper's may hold a part of the transaction after its digest. If the tree
     * is really wrong, the next transaction's digest raises one.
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

    @Override
    public void serialize(OutputArchive archive, String tag) throws IOException {
        freeze().serialize(archive, tag);
    }

    @Override
    public boolean serializeZxidDigest(OutputArchive archive) throws IOException {
        return freeze().serializeZxidDigest(archive);
    }

    @Override
    public void deserialize(InputArchive archive, String tag) throws IOException {
        load(Map.of(), archive);
    }

    void load(Map<Long, Integer> sessions, InputArchive archive) throws IOException {
        loadedWithoutAcl = live.load(sessions, OrcaFields.inputOf(archive));
        if (!loadedWithoutAcl.isEmpty()) {
            LOG.warn(
                    "The snapshot lacks the ACLs of {} nodes, such as {}. They are closed to all but the super user"
                            + " until the transactions that follow it, or that user, set their ACLs",
                    loadedWithoutAcl.size(),
                    loadedWithoutAcl.get(0));
        }
    }

    /** The znodes whose ACL the snapshot lacked. */
    public List<String> loadedWithoutAcl() {
        return loadedWithoutAcl;
    }

    @Override
    public void serializeAcls(OutputArchive archive) {
        throw notKept();
    }

    @Override
    public void serializeNodes(OutputArchive archive) {
        throw notKept();
    }

    @Override
    public ReferenceCountedACLCache getReferenceCountedAclCache() {
        throw notKept();
    }

    @Override
    public void setCversionPzxid(String path, int cversion, long zxid) {
        throw notKept();
    }

    @Override
    public void updateQuotaStat(String path, long bytes, int nodes) {
        throw notKept();
    }

    /** Better than to act on the superclass's empty tree. Only that tree itself calls these. */
    private static UnsupportedOperationException notKept() {
        return new UnsupportedOperationException("Orca's tree has no such part");
    }
}
