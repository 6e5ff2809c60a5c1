package dev.orca.server.storage;

import static dev.orca.server.tree.History.EPOCH_START;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orca.cad.Lineage.Fit;
import dev.orca.core.Zxids;
import dev.orca.core.repair.SnapshotOffer;
import dev.orca.server.backup.Backup;
import dev.orca.server.storage.folder.Fence;
import dev.orca.server.tree.Contents;
import dev.orca.server.tree.History;
import dev.orca.server.tree.Run;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.zip.CheckedInputStream;
import org.apache.jute.BinaryInputArchive;
import org.apache.jute.BinaryOutputArchive;
import org.apache.jute.OutputArchive;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.server.DataTree;
import org.apache.zookeeper.server.Request;
import org.apache.zookeeper.server.ServerMetrics;
import org.apache.zookeeper.server.TxnLogEntry;
import org.apache.zookeeper.server.ZKDatabase;
import org.apache.zookeeper.server.ZooKeeperServer;
import org.apache.zookeeper.server.persistence.FileSnap;
import org.apache.zookeeper.server.persistence.FileTxnSnapLog;
import org.apache.zookeeper.server.persistence.SnapStream;
import org.apache.zookeeper.server.persistence.Util;
import org.apache.zookeeper.server.util.SerializeUtils;
import org.apache.zookeeper.txn.MultiTxn;
import org.apache.zookeeper.txn.Txn;
import org.apache.zookeeper.txn.TxnDigest;
import org.apache.zookeeper.txn.TxnHeader;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each way in which a fuzzy snapshot meets a server, and what becomes of a replay that fails. */
class ReplayTest {
    /** How many transactions the history has when a snapshot begins. */
    private static final int BEFORE = 3;

    private final History history = new History().create("/p").create("/q");

    @TempDir
    Path root;

    private TestServer server;

    @BeforeEach
    void open() throws IOException {
        server = new TestServer(root.resolve("server"));
        server.storage().storeCurrentEpoch(1);
    }

    @AfterEach
    void close() throws IOException {
        server.close();
    }

    @Test
    void aStartListsTheChildOfARecreatedNodeAndFindsALateAcl() throws IOException {
        recreate().setData("/q", "new").setAcl("/q", History.acl(1));
        writeFuzzySnapshot();
        log(0);

        assertThat(server.restart().fenced()).isEmpty();

        assertPlain(server.storage().database());
        assertThat(server.storage().repairs()).isZero();
    }

    @Test
    void soDoesAStandaloneServer() throws IOException {
        recreate().setData("/q", "new").setAcl("/q", History.acl(1));
        writeFuzzySnapshot();
        log(0);

        assertPlain(openStandalone());
    }

    @Test
    void aLearnerMayStoreASnapshotBeforeItHasAllThatIsInIt() throws IOException {
        recreate().setData("/q", "new").setAcl("/q", History.acl(1));
        Run leader = Run.plain(history).through(BEFORE);
        ByteArrayOutputStream sent = new ByteArrayOutputStream();
        SerializeUtils.serializeSnapshot(
                leader.tree(), finishingAt("", BinaryOutputArchive.getArchive(sent), leader), leader.sessions());
        ZKDatabase database = server.storage().database();
        database.deserializeSnapshot(BinaryInputArchive.getArchive(new ByteArrayInputStream(sent.toByteArray())));
        database.setlastProcessedZxid(EPOCH_START + BEFORE);
        server.storage().installSnapshot(Fit.CONTAINED);

        log(BEFORE);
        for (byte[] txn : history.txns().subList(BEFORE, history.txns().size())) {
            TxnLogEntry entry = SerializeUtils.deserializeTxn(txn);
            database.processTxn(entry.getHeader(), entry.getTxn(), null);
        }

        assertPlain(database);
        assertPlain(server.restart().database());
    }

    @Test
    void aRestoredBackupClosesANodeWithALateAclAndOpensInZooKeeper() throws IOException {
        history.setAcl("/q", History.acl(1));
        writeFuzzySnapshot();
        Backup backup;
        try (CheckedInputStream in =
                SnapStream.getInputStream(snapshotAt(EPOCH_START + BEFORE).toFile())) {
            backup = Backup.read(in, Integer.MAX_VALUE);
        }

        try (StagedRestore restore =
                new StagedRestore(server.storage(), backup.restoredAt(backup.zxidToRestore(), null))) {
            restore.install();
        }

        assertThat(server.storage().fenced()).isEmpty();
        DataTree zooKeepers = new DataTree();
        new FileSnap(server.folder().snapDir().toFile()).deserialize(zooKeepers, new HashMap<>());
        assertClosed(zooKeepers.getACL(zooKeepers.getNode("/q")));
    }

    @Test
    void withoutALogALateAclClosesItsNodeAndALateSessionCanStillExpire() throws IOException {
        history.setAcl("/q", History.acl(1)).openSession().create("/p/lock", CreateMode.EPHEMERAL);
        writeFuzzySnapshot();

        assertThat(server.restart().fenced()).isEmpty();

        ZKDatabase database = server.storage().database();
        assertClosed(database.aclForNode(database.getNode("/q")));
        assertThat(database.getSessionWithTimeOuts())
                .containsKey(database.getNode("/p/lock").stat.getEphemeralOwner());
        ZKDatabase standalone = openStandalone();
        assertClosed(standalone.aclForNode(standalone.getNode("/q")));
    }

    @Test
    void aSnapshotThatLostAnUnlistedChildGivesWayToAnOlderOne() throws IOException {
        recreate().create("/later");
        Path damaged = writeSnapshotWithUnlistedChild();
        log(0);

        assertThat(server.restart().fenced()).isEmpty();

        assertPlain(server.storage().database());
        assertThat(server.storage().lastRepair()).contains("wrong digest", "older snapshot");
        assertThat(server.snapshots()).doesNotContain(damaged);
        assertThat(server.setAside()).hasSize(1);
    }

    @Test
    void soDoesOneWithAnAclThatNoTransactionSetsAgain() throws IOException {
        history.setAcl("/q", History.acl(1));
        writeSnapshot(tree -> tree.getReferenceCountedAclCache().removeUsage(numberOf(tree, History.acl(1))));
        log(0);

        assertPlain(server.restart().database());
        assertThat(server.storage().lastRepair()).contains("leaves /q without its ACL");
    }

    @Test
    void withNoOlderOneTheServerIsFencedUntilItHasCopiedAPeer() throws IOException {
        recreate();
        Files.delete(server.snapshots().get(0));
        writeSnapshotWithUnlistedChild();
        log(0);
        assertThat(server.restart().fenced()).get().asString().contains("wrong digest");
        assertThat(server.restart().fenced()).isPresent();

        try (TestServer peer = new TestServer(root.resolve("peer"))) {

            new Run(history, peer.storage().tree(), Map.of()).toEnd();
            peer.storage().saveSnapshot();
            Lender lender = new Lender(peer.storage());
            SnapshotOffer offer = lender.snapshot().orElseThrow();
            new Mender(server.storage()).copy(offer, offset -> lender.read(offer, offset, 1000), offer.zxid());
        }

        assertThat(server.storage().fenced()).isEmpty();
        assertPlain(server.storage().database());
    }

    @Test
    void orUntilAnOperatorAcceptsTheTreeThatItsFilesGive() throws IOException {
        recreate();
        Files.delete(server.snapshots().get(0));
        writeSnapshotWithUnlistedChild();
        history.create("/later");
        log(0);
        assertThat(server.restart().fenced()).isPresent();

        new Mender(server.storage()).acceptLoss();

        assertThat(server.storage().fenced()).isEmpty();
        assertThat(server.restart().fenced()).isEmpty();
        assertThat(server.nodes()).containsExactly("later", "p", "q");
        assertThat(server.lastZxid()).isEqualTo(EPOCH_START + history.txns().size());
    }

    @Test
    void aTransactionThatThrowsFencesTheServerAndAnAcceptedLossEndsBeforeIt() throws IOException {
        log(0);
        long zxid = EPOCH_START + BEFORE + 1;
        MultiTxn unknownPart = new MultiTxn(List.of(new Txn(OpCode.ping, new byte[0])));
        TxnHeader header = new TxnHeader(1, 1, zxid, 0, OpCode.multi);
        server.storage().log().append(zxid, new Request(header, unknownPart, null).getSerializeData());
        server.write(1, BEFORE + 2, BEFORE + 2);

        assertThat(server.restart().fenced()).get().asString().contains("fails at transaction " + Zxids.hex(zxid));

        new Mender(server.storage()).acceptLoss();
        assertThat(server.restart().fenced()).isEmpty();
        assertPlain(server.storage().database());
    }

    @Test
    void aSnapshotThatIsNoTreeIsGivenUpWithTheOperatorsConsent() throws IOException {
        DataTree broken = new DataTree() {
            @Override
            public void serializeNodes(OutputArchive archive) throws IOException {
                serializeNodeData(archive, "/no/parent", getNode("/"));
                super.serializeNodes(archive);
            }
        };
        writeAsZooKeeper(snapshotAt(EPOCH_START + BEFORE), broken, Map.of());
        assertThat(server.restart().fenced()).get().asString().contains("cannot be loaded");

        new Mender(server.storage()).acceptLoss();

        assertThat(server.restart().fenced()).isEmpty();
        assertThat(server.nodes()).isEmpty();
    }

    @Test
    void aValueAboveThisServersLimitIsNoDamage() throws IOException {
        Path file = writeSnapshot(tree -> setData(tree, "/q", new byte[3 << 20]));
        log(0);

        assertThatThrownBy(server::restart).hasMessageContaining("Unreasonable length");
        assertThat(server.snapshots()).contains(file);
        assertThat(Fence.read(server.folder())).isEmpty();
    }

    @Test
    void aLeadersWrongDigestConvictsNoFollower() throws IOException {
        writeSnapshot(tree -> {});
        history.create("/later");
        TxnLogEntry last = SerializeUtils.deserializeTxn(history.txns().get(BEFORE));
        TxnDigest wrong = new TxnDigest(last.getDigest().getVersion(), 7);
        history.txns().set(BEFORE, new Request(last.getHeader(), last.getTxn(), wrong).getSerializeData());
        log(0);

        assertPlain(server.restart().database());
        assertThat(server.storage().repairs()).isZero();
    }

    @Test
    void anOlderSnapshotSuppliesThePzxidThatACloseWithoutPathsCannot() throws IOException {
        closeAfterTheParentIsWritten();

        assertPlain(server.restart().database());
        assertThat(server.storage().lastRepair()).contains("older snapshot");
    }

    @Test
    void butThatAloneFencesNoServer() throws IOException {
        Files.delete(server.snapshots().get(0));
        closeAfterTheParentIsWritten();

        assertThat(server.restart().fenced()).isEmpty();
        assertThat(server.storage().database().getNode("/p").getChildren()).isEmpty();
    }

    @Test
    void norDoesADigestThatDependsOnTheCharset() throws IOException {
        Files.delete(server.snapshots().get(0));
        history.create("/café");
        // As with another charset, the digest no longer matches the node.
        writeSnapshot(tree -> tree.getNode("/café").stat.setMtime(1));
        log(0);

        assertThat(server.restart().fenced()).isEmpty();
        assertThat(server.nodes()).contains("café");
    }

    /** ZooKeeper serves such a tree on every server after it has restored a backup with a late ACL. */
    @Test
    void norDoesAnAclThatNoFileHas() throws IOException {
        Files.delete(server.snapshots().get(0));
        history.setAcl("/q", History.acl(1));
        writeFuzzySnapshot();
        Path backup = snapshotAt(EPOCH_START + BEFORE);
        DataTree restored = new DataTree();
        Map<Long, Integer> sessions = new HashMap<>();
        new FileSnap(server.folder().snapDir().toFile()).deserialize(restored, sessions);
        Files.delete(backup);
        restored.compareSnapshotDigests(EPOCH_START + BEFORE + 1);
        restored.lastProcessedZxid = EPOCH_START + BEFORE + 1;
        new Run(history.create("/later"), restored, sessions).toEnd();
        writeAsZooKeeper(snapshotAt(restored.lastProcessedZxid), restored, sessions);

        assertThat(server.restart().fenced()).isEmpty();

        ZKDatabase database = server.storage().database();
        assertClosed(database.aclForNode(database.getNode("/q")));
        assertThat(server.nodes()).containsExactly("later", "p", "q");
    }

    @Test
    void norDoesAHalfAppliedTransactionUnderALeaderWithoutDigests() throws IOException {
        Files.delete(server.snapshots().get(0));
        DataTree tree = Run.plain(history).toEnd().tree();
        TxnLogEntry next = SerializeUtils.deserializeTxn(
                history.setData("/q", "new").txns().get(BEFORE));
        history.txns().set(BEFORE, new Request(next.getHeader(), next.getTxn(), null).getSerializeData());
        // The node has changed, and the tree has yet to note its new digest.
        tree.processTxn(next.getHeader(), next.getTxn(), true);
        writeAsZooKeeper(
                snapshotAt(EPOCH_START + BEFORE),
                tree,
                Run.plain(history).toEnd().sessions());
        log(0);

        assertThat(server.restart().fenced()).isEmpty();
        assertPlain(server.storage().database());
    }

    @Test
    void aHalfAppliedTransactionRaisesNoAlarm() throws IOException {
        Files.delete(server.snapshots().get(0));
        DataTree tree = Run.plain(history).toEnd().tree();
        TxnLogEntry next = SerializeUtils.deserializeTxn(
                history.setData("/q", "new").txns().get(BEFORE));
        tree.processTxn(next.getHeader(), next.getTxn(), true);
        writeAsZooKeeper(
                snapshotAt(EPOCH_START + BEFORE),
                tree,
                Run.plain(history).toEnd().sessions());
        log(0);
        long alarms = ServerMetrics.getMetrics().DIGEST_MISMATCHES_COUNT.get();

        assertPlain(server.restart().database());
        assertThat(ServerMetrics.getMetrics().DIGEST_MISMATCHES_COUNT.get()).isEqualTo(alarms);
    }

    private History recreate() {
        return history.delete("/p").create("/p").create("/p/c");
    }

    private void closeAfterTheParentIsWritten() throws IOException {
        history.withUnlistedCloses().create("/p/lock", CreateMode.EPHEMERAL).closeSession();
        log(0);
        writeSnapshotThatPausesAt("/p", BEFORE + 1);
    }

    /** The rest of the history happens once the ACLs and the root are written. */
    private void writeFuzzySnapshot() throws IOException {
        writeSnapshotThatPausesAt("", BEFORE);
    }

    private void writeSnapshotThatPausesAt(String pause, int begin) throws IOException {
        Run[] run = new Run[1];
        DataTree tree = new DataTree() {
            @Override
            public void serialize(OutputArchive archive, String tag) throws IOException {
                super.serialize(finishingAt(pause, archive, run[0]), tag);
            }
        };
        run[0] = new Run(history, tree, Map.of()).through(begin);
        writeAsZooKeeper(snapshotAt(EPOCH_START + begin), tree, run[0].sessions());
    }

    private static OutputArchive finishingAt(String pause, OutputArchive archive, Run run) {
        return Run.pausing(archive, path -> {
            if (path.equals(pause)) {
                run.toEnd();
            }
        });
    }

    /** What a server writes after ZooKeeper's replay: the digest counts the child, and no list leads to it. */
    private Path writeSnapshotWithUnlistedChild() throws IOException {
        return writeSnapshot(tree -> tree.getNode("/p").removeChild("c"));
    }

    private Path writeSnapshot(Consumer<DataTree> harm) throws IOException {
        Run run = Run.plain(history).toEnd();
        harm.accept(run.tree());
        Path file = snapshotAt(run.tree().lastProcessedZxid);
        writeAsZooKeeper(file, run.tree(), run.sessions());
        return file;
    }

    private static void writeAsZooKeeper(Path file, DataTree tree, Map<Long, Integer> sessions) throws IOException {
        new FileSnap(file.getParent().toFile()).serialize(tree, sessions, file.toFile(), false);
    }

    private ZKDatabase openStandalone() throws IOException {
        ZKDatabase database = new ZKDatabase(new FileTxnSnapLog(
                server.folder().dataLogDir().toFile(), server.folder().dataDir().toFile()));
        database.loadDataBase();
        return database;
    }

    private Path snapshotAt(long zxid) {
        return server.folder().resolve(Util.makeSnapshotName(zxid));
    }

    private void log(int after) {
        for (int index = after; index < history.txns().size(); index++) {
            server.storage()
                    .log()
                    .append(EPOCH_START + index + 1, history.txns().get(index));
        }
        server.storage().log().write();
        server.storage().log().force();
    }

    private static Long numberOf(DataTree tree, List<ACL> acl) {
        Long number = tree.getReferenceCountedAclCache().convertAcls(acl);
        tree.getReferenceCountedAclCache().removeUsage(number);
        return number;
    }

    private static void setData(DataTree tree, String path, byte[] data) {
        try {
            tree.setData(path, data, 1, 1, 1);
        } catch (KeeperException.NoNodeException e) {
            throw new AssertionError(e);
        }
    }

    private void assertPlain(ZKDatabase database) {
        assertThat(Contents.of(database.getDataTree(), database.getSessionWithTimeOuts()))
                .containsExactlyEntriesOf(Contents.of(Run.plain(history).toEnd()));
    }

    private static void assertClosed(List<ACL> acl) {
        assertThatThrownBy(() -> new ZooKeeperServer().checkACL(null, acl, ZooDefs.Perms.ALL, List.of(), "/q", null))
                .isInstanceOf(KeeperException.NoAuthException.class);
    }
}
