package dev.orca.server.tree;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.apache.jute.BinaryInputArchive;
import org.apache.jute.BinaryOutputArchive;
import org.apache.jute.InputArchive;
import org.apache.jute.OutputArchive;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.server.DataTree;
import org.apache.zookeeper.server.OrcaTree;
import org.apache.zookeeper.server.util.SerializeUtils;
import org.apache.zookeeper.txn.CreateTxn;
import org.apache.zookeeper.txn.TxnHeader;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Any history, with a snapshot cut at any points, replays into the tree of the plain run. */
class FuzzyReplayTest {
    private static final int CASES = Integer.getInteger("orca.replayCases", 200);
    private static final String TTL_NODES = "zookeeper.extendedTypesEnabled";
    /** The snapshots end by here. The rest of a history shows that the tree goes on as the plain one does. */
    private static final int FUZZY = 110;

    private static final int LENGTH = 140;

    @BeforeAll
    static void allowTtlNodes() {
        System.setProperty(TTL_NODES, "true");
    }

    @AfterAll
    static void forbidTtlNodes() {
        System.clearProperty(TTL_NODES);
    }

    @Test
    void theReplayEqualsThePlainRun() throws IOException {
        int lackedAnAcl = 0;
        for (int seed = 0; seed < CASES; seed++) {
            Random random = new Random(seed);
            History history = new History().random(random, LENGTH, seed % 4 != 0);
            Run writer = Run.plain(history).through(random.nextInt(FUZZY));
            OrcaTree tree = new OrcaTree();
            Run replay = copy(history, writer, random, tree);
            lackedAnAcl += tree.loadedWithoutAcl().isEmpty() ? 0 : 1;
            ReplayCheck check = new ReplayCheck(tree);
            replay.telling(entry -> check.applied(entry, false));

            Run plain = Run.plain(history);
            for (int count : new int[] {writer.begun(), LENGTH}) {
                assertThat(Contents.of(replay.through(count)))
                        .as("seed %d after %d", seed, count)
                        .containsExactlyEntriesOf(Contents.of(plain.through(count)));
            }
            assertThat(check.flaw()).as("seed %d", seed).isEmpty();
        }
        assertThat(lackedAnAcl).isGreaterThan(CASES / 20);
    }

    /** As with a learner that stores or passes on a tree before it has had all that is in it. */
    @Test
    void soDoesTheReplayOverASnapshotOfAnUnfinishedReplay() throws IOException {
        for (int seed = 0; seed < CASES; seed++) {
            Random random = new Random(seed);
            History history = new History().random(random, LENGTH, true);
            Run run = Run.plain(history).through(random.nextInt(FUZZY));
            run = copy(history, run, random, new OrcaTree());
            for (int generation = 0; generation < 2; generation++) {
                run.through(Math.min(FUZZY, run.begun() + random.nextInt(5)));
                FrozenTree stored = ((OrcaTree) run.tree()).freeze();
                ByteArrayOutputStream bytes = new ByteArrayOutputStream();
                stored.serializeWithSessions(BinaryOutputArchive.getArchive(bytes));
                stored.serializeZxidDigest(BinaryOutputArchive.getArchive(bytes));
                run = load(history, bytes, stored.lastProcessedZxid, new OrcaTree());
            }

            assertThat(Contents.of(run.through(FUZZY)))
                    .as("seed %d", seed)
                    .containsExactlyEntriesOf(Contents.of(Run.plain(history).through(FUZZY)));
        }
    }

    @Test
    void aCloseThatListsNoPathsCanOnlyLeaveAnOldPzxidWhichIsNoticed() throws IOException {
        int noticed = 0;
        for (int seed = 0; seed < CASES; seed++) {
            Random random = new Random(seed);
            History history = new History().withUnlistedCloses().random(random, LENGTH, true);
            Run writer = Run.plain(history).through(random.nextInt(FUZZY));
            OrcaTree tree = new OrcaTree();
            Run replay = copy(history, writer, random, tree);
            ReplayCheck check = new ReplayCheck(tree);
            replay.telling(entry -> check.applied(entry, false));

            Map<String, Object> replayed = Contents.of(replay.through(writer.begun()));
            Map<String, Object> plain = Contents.of(Run.plain(history).through(writer.begun()));
            if (!replayed.equals(plain) && tree.lastProcessedZxid == writer.tree().lastProcessedZxid) {
                assertThat(check.flaw().map(ReplayCheck.Flaw::certain))
                        .as("seed %d", seed)
                        .isEqualTo(Optional.of(false));
                noticed++;
            }
            replayed.keySet().removeIf(key -> key.endsWith(" pzxid") || key.equals("digest"));
            plain.keySet().removeIf(key -> key.endsWith(" pzxid") || key.equals("digest"));
            assertThat(replayed).as("seed %d", seed).containsExactlyEntriesOf(plain);
        }
        assertThat(noticed).isPositive();
    }

    /** ZooKeeper's creates then leave the parent's pzxid alone. */
    @Test
    void aCreateIsReplayedExactlyUnderAParentWhoseCounterHasRunOut() {
        OrcaTree tree = new OrcaTree();
        TxnHeader header = new TxnHeader(1, 1, 2, 0, OpCode.create);
        CreateTxn beyond = new CreateTxn("/beyond", null, History.acl(1), false, Integer.MIN_VALUE);
        tree.processTxn(
                new TxnHeader(1, 1, 1, 0, OpCode.create),
                new CreateTxn("/last", null, History.acl(1), false, Integer.MAX_VALUE));
        tree.processTxn(header, beyond);
        Map<String, Object> first = Contents.of(tree, Map.of());

        tree.processTxn(header, beyond);

        assertThat(Contents.of(tree, Map.of())).containsExactlyEntriesOf(first);
    }

    /** Or the cases above would be too tame to show anything. */
    @Test
    void zooKeepersOwnReplayBothFailsAndEndsInWrongTrees() throws IOException {
        int failed = 0;
        int wrong = 0;
        for (int seed = 0; seed < CASES && (failed == 0 || wrong == 0); seed++) {
            Random random = new Random(seed);
            History history = new History().random(random, LENGTH, false);
            Run replay = copy(history, Run.plain(history).through(random.nextInt(FUZZY)), random, new DataTree());
            try {
                replay.through(FUZZY);
                long listed = Contents.of(replay).keySet().stream()
                        .filter(key -> key.endsWith(" stat"))
                        .count();
                wrong += listed < replay.tree().getNodeCount() - 1 ? 1 : 0;
            } catch (RuntimeException e) {
                assertThat(e).hasMessageContaining("Failed to fetch acls");
                failed++;
            }
        }
        assertThat(failed).isPositive();
        assertThat(wrong).isPositive();
    }

    /** Has ZooKeeper write a snapshot while the run goes on in bursts, and loads it into the tree. */
    private static Run copy(History history, Run writer, Random random, DataTree tree) throws IOException {
        long zxid = writer.tree().lastProcessedZxid;
        int rarity = 1 + random.nextInt(12);
        int longestBurst = 1 + random.nextInt(30);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        OutputArchive out = Run.pausing(BinaryOutputArchive.getArchive(bytes), path -> {
            for (int steps = random.nextInt(rarity) == 0 ? random.nextInt(longestBurst + 1) : 0; steps > 0; steps--) {
                writer.step(FUZZY);
            }
        });
        SerializeUtils.serializeSnapshot(writer.tree(), out, writer.sessions());
        writer.tree().serializeZxidDigest(out);
        return load(history, bytes, zxid, tree);
    }

    private static Run load(History history, ByteArrayOutputStream bytes, long zxid, DataTree tree) throws IOException {

        InputArchive in = BinaryInputArchive.getArchive(new ByteArrayInputStream(bytes.toByteArray()));
        Map<Long, Integer> sessions = new HashMap<>();
        SerializeUtils.deserializeSnapshot(tree, in, sessions);
        tree.deserializeZxidDigest(in, zxid);
        tree.lastProcessedZxid = zxid;
        return new Run(history, tree, sessions);
    }
}
