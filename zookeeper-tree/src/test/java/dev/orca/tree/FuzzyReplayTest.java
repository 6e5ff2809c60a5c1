package dev.orca.tree;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import org.apache.jute.BinaryOutputArchive;
import org.apache.jute.OutputArchive;
import org.junit.jupiter.api.Test;

/** ZooKeeper writes a snapshot while its tree changes. Replaying the log on it must end in the tree that it had. */
class FuzzyReplayTest {
    private static final long SEEDS = Long.getLong("tree.operations", 100_000) / 1000;

    @Test
    void aReplayOnZooKeepersFuzzySnapshotEndsInTheRightTree() throws IOException {
        Set<Integer> errors = new HashSet<>();
        for (long seed = 0; seed < SEEDS; seed++) {
            try {
                replay(seed, errors);
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError("Seed " + seed, e);
            }
        }
        assertThat(errors).contains(Outcome.NO_NODE);
    }

    private static void replay(long seed, Set<Integer> errors) throws IOException {
        History history = new History(seed, History.Shape.CHURN);
        Oracle oracle = new Oracle();
        for (int i = 0; i < 100; i++) {
            oracle.apply(history.next());
        }
        SplittableRandom random = new SplittableRandom(seed);
        List<History.Step> log = new ArrayList<>();
        ByteArrayOutputStream snapshot = new ByteArrayOutputStream() {
            @Override
            public void write(byte[] bytes, int from, int length) {
                super.write(bytes, from, length);
                for (int left = random.nextInt(30) == 0 ? random.nextInt(40) : 0; left > 0; left--) {
                    log.add(history.next());
                    oracle.apply(log.get(log.size() - 1));
                }
            }
        };
        oracle.writeSnapshot(snapshot);

        TreeWriter writer = Trees.load(snapshot.toByteArray());
        log.forEach(step -> errors.add(step.applyTo(writer).outcome().error()));

        Picture.of(writer.publish()).assertSameAs(Picture.of(oracle));
        assertThat(writer.orcaDigest()).isEqualTo(Trees.load(oracle.snapshot()).orcaDigest());
    }

    /** ZooKeeper's own replay ends with a child that exists and that its parent does not list. */
    @Test
    void aParentThatWasDeletedAndMadeAgainKeepsItsNewChild() throws IOException {
        List<Txn> log = List.of(
                new Txn.Delete("/a"),
                new Txn.Create("/a", null, Acl.open(), Owners.NONE, 2),
                new Txn.Create("/a/b", null, Acl.readOnly(), 7, 1));
        TreeWriter original = Trees.with("/a");
        log.forEach(txn -> Trees.apply(original, txn));

        TreeWriter replayed = Trees.load(Trees.snapshot(original.publish()));
        replayed.setZxid(1);
        log.forEach(txn -> Trees.apply(replayed, txn));

        assertThat(replayed.publish().childNames("/a")).containsExactly("b");
        Picture.of(replayed.publish()).assertSameAs(Picture.of(original.publish()));
    }

    @Test
    void aQuotaBelowAParentThatWasMadeAgainCountsEachZnodeOnce() throws IOException {
        String usage = "/zookeeper/quota/a/b/zookeeper_stats";
        TreeWriter replayed = Trees.with(
                "/a",
                "/a/b",
                "/zookeeper/quota/a",
                "/zookeeper/quota/a/b",
                "/zookeeper/quota/a/b/zookeeper_limits",
                usage);

        Trees.apply(replayed, new Txn.Delete("/a"));
        Trees.apply(replayed, Trees.create("/a", null));
        Trees.apply(replayed, Trees.create("/a/b", new byte[3]));

        assertThat(replayed.find(usage).value()).asString().isEqualTo("count=1,bytes=3");
    }

    /** The close lists no paths, and the snapshot has the next session's znode. */
    @Test
    void aCreateUndoesWhatWasReplayedOnItsZnodeTooEarly() {
        Txn again = new Txn.Create("/a", new byte[1], Acl.open(), 8, 2);
        TreeWriter replayed = Trees.with();
        replayed.apply(4, 0, again);

        replayed.apply(2, 0, new Txn.SetData("/a", new byte[2], 1));
        replayed.apply(3, 0, new Txn.CloseSession(7, List.of()));
        replayed.apply(4, 0, again);

        assertThat(replayed.find("/a").value()).hasSize(1);
        assertThat(replayed.find("/a").stat().version()).isZero();
    }

    @Test
    void anAclThatTheSnapshotLacksAllowsNothingUntilTheReplaySetsIt() throws Exception {
        Oracle oracle = new Oracle();
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        OutputArchive archive = BinaryOutputArchive.getArchive(out);
        archive.writeInt(0, "sessions");
        oracle.tree.serializeAcls(archive);
        Acl late = Acl.of(List.of(new Acl.Entry(31, "ip", "127.0.0.1")));
        History.Step step = new History.Step(1, 1, 1, false, new Txn.Create("/a", null, late, Owners.NONE, 1));
        oracle.apply(step);
        oracle.tree.serializeNodes(archive);

        TreeWriter writer = Trees.load(out.toByteArray());
        assertThat(writer.find("/a").acl()).isEqualTo(Acl.closed());
        step.applyTo(writer);
        assertThat(writer.find("/a").acl()).isEqualTo(late);
    }
}
