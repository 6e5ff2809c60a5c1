package dev.orca.tree;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * The same histories go to this tree and to ZooKeeper's. {@code -Dtree.operations=100000000} makes a long run, and
 * {@code -Dtree.seed} another one.
 */
class DifferentialTest {
    private static final long OPERATIONS = Long.getLong("tree.operations", 100_000);
    private static final long FIRST_SEED = Long.getLong("tree.seed", 1);
    private static final String EXTENDED = "zookeeper.extendedTypesEnabled";
    private static final String AS_3_5_3 = "zookeeper.emulate353TTLNodes";

    private record Pinned(Tree version, Picture expected) {}

    @AfterEach
    void clearProperties() {
        System.clearProperty(EXTENDED);
        System.clearProperty(AS_3_5_3);
    }

    @ParameterizedTest
    @EnumSource
    void bothTreesGiveTheSameAnswers(History.Shape shape) {
        int steps = shape == History.Shape.WIDE ? 12_500 : 2_500;
        long histories = Math.max(1, OPERATIONS / History.Shape.values().length / steps);
        for (long seed = FIRST_SEED; seed < FIRST_SEED + histories; seed++) {
            try {
                new Run(seed, shape).take(steps);
            } catch (AssertionError | RuntimeException | IOException e) {
                throw new AssertionError(shape + " fails with -Dtree.seed=" + seed, e);
            }
        }
    }

    private static final class Run {
        final SplittableRandom random;
        final History history;
        final TreeSettings settings;
        final List<Pinned> pinned = new ArrayList<>();
        Oracle oracle;
        TreeWriter writer;

        Run(long seed, History.Shape shape) {
            Owners owners = Owners.values()[Math.floorMod(seed, 3)];
            System.setProperty(EXTENDED, String.valueOf(owners != Owners.PLAIN));
            System.setProperty(AS_3_5_3, String.valueOf(owners == Owners.EXTENDED_AS_3_5_3));
            random = new SplittableRandom(~seed);
            history = new History(seed, shape, owners);
            settings = new TreeSettings(owners, Charset.defaultCharset());
            oracle = new Oracle();
            writer = TreeWriter.empty(settings);
        }

        void take(int steps) throws IOException {
            int burstLength = 1;
            pin();
            for (int i = 1; i <= steps; i++) {
                step();
                if (random.nextInt(burstLength) == 0) {
                    writer.publish();
                }
                if (i % (steps / 10) == 0) {
                    pin();
                    burstLength = 1 << random.nextInt(10);
                }
                if (i % (steps / 3) == 0) {
                    swapSnapshots();
                }
            }
            pinned.forEach(old -> Picture.of(old.version).assertSameAs(old.expected));
        }

        void step() {
            History.Step step = history.next();
            Applied expected = oracle.apply(step);
            Applied actual = step.applyTo(writer);
            assertSameOutcome(expected.outcome(), actual.outcome(), step.txn(), step.plainCreates());
            assertEquals(comparable(expected, step.txn()), comparable(actual, step.txn()));
            assertEquals(oracle.tree.getTreeDigest(), writer.zooKeeperDigest());
            assertEquals(oracle.tree.lastProcessedZxid, writer.zxid());

            String path = history.anyPath();
            assertArrayEquals(
                    oracle.tree.getNode(path).getData(), writer.find(path).value(), path);
            assertEquals(
                    Oracle.stat(oracle.tree.getNode(path).stat),
                    writer.find(path).storedStat(),
                    path);
            assertEquals(oracle.tree.getMaxPrefixWithQuota(path + "/x"), writer.nearestQuota(path + "/x"), path);
            assertEquals(oracle.tree.getEphemerals(step.session()), Set.copyOf(writer.ephemerals(step.session())));
        }

        /** The comparison waits until the history has ended, so it also shows that the version never changed. */
        void pin() {
            pinned.add(new Pinned(writer.publish(), Picture.of(oracle)));
        }

        /** Each goes on from the other's snapshot. */
        void swapSnapshots() throws IOException {
            Tree before = writer.publish();
            writer = Trees.load(oracle.snapshot(), settings);
            writer.setZxid(before.zxid());
            oracle = Oracle.load(Trees.snapshot(before));
            oracle.tree.lastProcessedZxid = before.zxid();
            assertEquals(before.orcaDigest(), writer.orcaDigest());
            assertEquals(before.zooKeeperDigest(), oracle.tree.getTreeDigest());
            pin();
        }
    }

    /** ZooKeeper leaves out the stat of a plain create. */
    private static void assertSameOutcome(Outcome expected, Outcome actual, Txn txn, boolean plainCreates) {
        assertEquals(expected.error(), actual.error());
        assertEquals(expected.path(), actual.path());
        if (!(plainCreates && txn instanceof Txn.Create && expected.stat() == null)) {
            assertEquals(expected.stat(), actual.stat());
        }
        assertEquals(expected.parts().size(), actual.parts().size());
        for (int i = 0; i < expected.parts().size(); i++) {
            Txn part = ((Txn.Multi) txn).parts().get(i);
            assertSameOutcome(expected.parts().get(i), actual.parts().get(i), part, plainCreates);
        }
    }

    /** ZooKeeper deletes the ephemerals that a close does not list in the order of a hash table. */
    private static List<List<Change>> comparable(Applied applied, Txn txn) {
        if (!(txn instanceof Txn.CloseSession close)) {
            return List.of(applied.changes());
        }
        List<List<Change>> deletions = new ArrayList<>();
        for (int i = 0; i < applied.changes().size(); i += 2) {
            deletions.add(applied.changes().subList(i, i + 2));
        }
        int listed = (int) deletions.stream()
                .takeWhile(pair -> close.paths().contains(pair.get(0).path()))
                .count();
        deletions
                .subList(listed, deletions.size())
                .sort(Comparator.comparing(pair -> pair.get(0).path()));
        return deletions;
    }
}
