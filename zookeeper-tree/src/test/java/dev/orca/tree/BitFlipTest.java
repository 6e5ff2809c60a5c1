package dev.orca.tree;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Flips bits in the arrays and totals that a version can reach. Each answer must be the right one, or none. */
class BitFlipTest {
    private static final int FLIPS = 1000;

    private final History history = new History(5, History.Shape.WIDE);
    private final byte[] snapshot;
    private final Random random = new Random(1);

    BitFlipTest() throws IOException {
        TreeWriter writer = Trees.with();
        for (int i = 0; i < 130; i++) {
            history.next().applyTo(writer);
        }
        snapshot = Trees.snapshot(writer.publish());
    }

    @Test
    void noFlippedBitIsServedOrWrittenToASnapshot() throws IOException {
        Tree tree = Trees.load(snapshot).publish();
        List<Supplier<Object>> reads = reads(tree);
        List<Object> expected = reads.stream().map(Supplier::get).toList();
        List<Consumer<Integer>> targets = targets(tree);
        assertThat(tree.find("/b").stat().numChildren())
                .as("enough for several pages")
                .isGreaterThan(32);

        for (int flip = 0; flip < FLIPS; flip++) {
            Consumer<Integer> target = targets.get(flip % targets.size());
            int bit = bit();
            target.accept(bit);
            int refused = 0;
            for (int i = 0; i < reads.size(); i++) {
                try {
                    assertEquals(expected.get(i), reads.get(i).get(), "flip " + flip);
                } catch (DamagedTreeException e) {
                    refused++;
                }
            }
            assertThat(refused).as("reads that noticed flip %d", flip).isPositive();
            target.accept(bit);
        }
    }

    @Test
    void writesNeverGiveDamageAValidChecksum() throws IOException {
        List<History.Step> steps = Stream.generate(history::next).limit(40).toList();
        TreeWriter healthy = Trees.load(snapshot);
        List<Applied> expected =
                steps.stream().map(step -> step.applyTo(healthy)).toList();
        byte[] expectedSnapshot = Trees.snapshot(healthy.publish());

        int noticed = 0;
        for (int flip = 0; flip < FLIPS / 2; flip++) {
            TreeWriter writer = Trees.load(snapshot);
            List<Consumer<Integer>> targets = targets(writer.publish());
            targets.get(flip % targets.size()).accept(bit());
            try {
                for (int i = 0; i < steps.size(); i++) {
                    assertEquals(expected.get(i), steps.get(i).applyTo(writer));
                }
                assertArrayEquals(expectedSnapshot, Trees.snapshot(writer.publish()));
                assertEquals(healthy.find("/").subtreeBytes(), writer.find("/").subtreeBytes());
            } catch (DamagedTreeException e) {
                noticed++;
            }
        }
        // The others hit something that the writes replaced.
        assertThat(noticed).isGreaterThan(FLIPS / 4);
    }

    @Test
    void aMultiThatMeetsDamageIsNeverSeenInPart() {
        TreeWriter writer = Trees.with("/a", "/b");
        Tree before = writer.publish();
        byte[] cell = Branch.cell(NodePath.of("/b").findIn(rootOf(before)));
        cell[cell.length - 1] ^= 1;
        Txn multi = new Txn.Multi(List.of(new Txn.SetData("/", new byte[1], 1), new Txn.Delete("/b")));

        assertThatThrownBy(() -> Trees.apply(writer, multi)).isInstanceOf(DamagedTreeException.class);

        assertThatThrownBy(writer::publish).hasMessageContaining("broke off");
        assertThatThrownBy(() -> writer.find("/")).hasMessageContaining("broke off");
        assertThat(before.find("/").value()).isEmpty();
    }

    @Test
    void aChildThatItsParentHasLostStopsASnapshot() {
        Tree tree = Trees.with("/a", "/a/b", "/a/c").publish();
        Branch parent = (Branch) NodePath.of("/a").findIn(rootOf(tree));
        parent.setChildren(Branch.children(parent).without(new byte[] {'b'}, 0, 1, Long.MAX_VALUE));

        assertThatThrownBy(() -> Trees.snapshot(tree)).isInstanceOf(DamagedTreeException.class);
    }

    /** Half of the flips go to the start of an array, where a name and its length are. */
    private int bit() {
        return random.nextInt(random.nextBoolean() ? 128 : Integer.MAX_VALUE);
    }

    private static Object rootOf(Tree tree) {
        return tree.walk().entry();
    }

    private static List<Supplier<Object>> reads(Tree tree) {
        List<Supplier<Object>> reads = new ArrayList<>(List.of(
                tree::sessions, tree::ephemeralsBySession, tree::containers, tree::ttls, tree::reportedDataSize));
        reads.add(() -> {
            try {
                return ByteBuffer.wrap(Trees.snapshot(tree));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        tree.sessions().keySet().forEach(session -> reads.add(() -> tree.ephemerals(session)));
        for (String path : new TreeSet<>(Picture.of(tree).znodes().keySet())) {
            reads.add(() -> Picture.znode(tree, path));
            reads.add(() -> tree.find(path + "!"));
            if (path.startsWith("/b/")) {
                reads.add(() ->
                        tree.childrenOf("/b").from(path.substring(3)).next().name());
            }
        }
        return reads;
    }

    /** Each takes the number of a bit, and flips it. */
    private static List<Consumer<Integer>> targets(Tree tree) {
        List<Consumer<Integer>> targets = new ArrayList<>();
        Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        Deque<Object> left = new ArrayDeque<>(List.of(tree));
        for (Object object; (object = left.poll()) != null; ) {
            if (!seen.add(object)) {
                continue;
            }
            if (object instanceof byte[] bytes) {
                targets.add(bit -> bytes[bit / 8 % bytes.length] ^= (byte) (1 << bit % 8));
            } else if (object instanceof Object[] array) {
                Stream.of(array).filter(Objects::nonNull).forEach(left::add);
            } else if (!(object instanceof Enum<?>)) {
                addFields(object, left, targets);
            }
        }
        return targets;
    }

    private static void addFields(Object object, Deque<Object> left, List<Consumer<Integer>> targets) {
        for (Field field : object.getClass().getDeclaredFields()) {
            if (Modifier.isStatic(field.getModifiers())) {
                continue;
            }
            field.setAccessible(true);
            Object content = get(field, object);
            if (content instanceof Long
                    && object instanceof Branch
                    && !field.getName().matches("burst|childNameChars")) {
                targets.add(bit -> set(field, object, (Long) get(field, object) ^ 1L << bit));
            } else if (content != null
                    && !field.getType().isPrimitive()
                    && !field.getName().equals("tags")) {
                left.add(content);
            }
        }
    }

    private static Object get(Field field, Object object) {
        try {
            return field.get(object);
        } catch (IllegalAccessException e) {
            throw new AssertionError(e);
        }
    }

    private static void set(Field field, Object object, long value) {
        try {
            field.setLong(object, value);
        } catch (IllegalAccessException e) {
            throw new AssertionError(e);
        }
    }
}
