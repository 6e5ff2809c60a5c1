package dev.orca.tree;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AwkwardShapesTest {
    @Test
    void aMillionChildrenOfOneZnode() throws IOException {
        int count = 1_000_000;
        TreeWriter writer = Trees.with("/q");
        byte[] value = {1, 2, 3};
        for (int i = 0; i < count; i++) {
            Trees.apply(writer, Trees.create("/q/" + (count + i), value));
        }
        Tree full = writer.publish();
        for (int i = 0; i < 50_000; i++) {
            Trees.apply(writer, new Txn.Delete("/q/" + (count + i)));
        }

        assertThat(full.find("/q").stat().numChildren()).isEqualTo(count);
        assertThat(full.find("/q").subtreeBytes()).isEqualTo(2 + 3L * count);
        assertThat(full.find("/").descendants()).isEqualTo(count + 4);
        assertEquals(
                IntStream.range(count, 2 * count).mapToObj(Integer::toString).toList(), full.childNames("/q"));
        assertThat(full.childrenOf("/q").from("1777777\0").next().name()).isEqualTo("1777778");
        assertThat(writer.publish().childrenOf("/q").from("").next().name()).isEqualTo("1050000");
    }

    @Test
    void aPathTenThousandDeepNeedsNoStack() throws Exception {
        FutureTask<Void> task = new FutureTask<>(() -> useADeepPath(10_000));
        new Thread(null, task, "small stack", 192 << 10).start();
        task.get();
    }

    private static Void useADeepPath(int depth) throws IOException {
        // Each create walks its whole path, so a snapshot is the quick way down.
        ByteArrayOutputStream out = new ByteArrayOutputStream(depth * (depth + 100));
        out.write(new byte[2 * Integer.BYTES]);
        for (int level = 0; level < depth; level++) {
            SnapshotTest.writeNode(out, "/d".repeat(level));
        }
        SnapshotTest.writeEnd(out);
        TreeWriter writer = Trees.load(out.toByteArray());
        String deepest = "/d".repeat(depth);
        Trees.apply(writer, Trees.create(deepest, new byte[5]));
        Tree deep = writer.publish();
        Trees.apply(writer, new Txn.SetData(deepest, new byte[7], 1));
        Tree changed = writer.publish();
        Trees.apply(writer, new Txn.Delete("/d"));

        assertThat(deep.find("/").descendants()).isEqualTo(depth);
        assertThat(deep.find("/d").subtreeBytes()).isEqualTo(5);
        assertThat(changed.find(deepest).value()).hasSize(7);
        assertThat(writer.find("/").descendants()).isZero();
        out.reset();
        Trees.write(changed, out);
        assertThat(Trees.load(out.toByteArray()).orcaDigest()).isEqualTo(changed.orcaDigest());
        return null;
    }

    @Test
    void aHundredThousandEphemeralsGoWithTheirSession() {
        int count = 100_000;
        TreeWriter writer = Trees.with("/e");
        Trees.apply(writer, new Txn.OpenSession(7, 30_000));
        Trees.apply(writer, Trees.create("/e/other", null, 8));
        for (int i = 0; i < count; i++) {
            Trees.apply(writer, Trees.create("/e/" + i, null, 7));
        }
        Tree before = writer.publish();

        Applied close = Trees.apply(writer, new Txn.CloseSession(7, List.of("/e/500")));

        Tree after = writer.publish();
        assertThat(close.changes()).hasSize(2 * count);
        assertThat(close.changes().get(0)).isEqualTo(new Change(Change.Kind.DELETED, "/e/500", Acl.open()));
        assertThat(after.childNames("/e")).containsExactly("other");
        assertThat(after.ephemeralsBySession()).isEqualTo(Map.of(8L, List.of("/e/other")));
        assertThat(after.sessions()).isEmpty();
        assertThat(before.ephemerals(7)).hasSize(count);
        assertThat(before.sessions()).isEqualTo(Map.of(7L, 30_000));
    }

    @Test
    void namesInAnyScriptAreInTheOrderOfCodePoints() throws IOException {
        List<String> names =
                List.of(" ", "Z", "a", "a".repeat(70_000), "é", "Ж", "עברית", "हिन्दी", "日本語", "\uff21", "😀");
        TreeWriter writer = Trees.with("/p");
        List<String> shuffled = new ArrayList<>(names);
        Collections.shuffle(shuffled, new Random(1));
        shuffled.forEach(name -> Trees.apply(writer, Trees.create("/p/" + name, name.getBytes(UTF_8))));

        Tree loaded = Trees.load(Trees.snapshot(writer.publish())).publish();

        assertThat(loaded.childNames("/p")).isEqualTo(names);
        names.forEach(name -> assertThat(loaded.find("/p/" + name).value()).isEqualTo(name.getBytes(UTF_8)));
    }

    @Test
    void aNullValueIsNotAnEmptyOne() throws IOException {
        TreeWriter writer = Trees.with();
        Trees.apply(writer, Trees.create("/null", null));
        Trees.apply(writer, Trees.create("/empty", new byte[0]));

        Tree loaded = Trees.load(Trees.snapshot(writer.publish())).publish();

        assertThat(loaded.find("/null").value()).isNull();
        assertThat(loaded.find("/empty").value()).isEmpty();
    }

    @Test
    void aLargeValueIsSharedAndOutlivesChangesToItsZnode() throws IOException {
        byte[] value = new byte[1_000_000];
        new Random(1).nextBytes(value);
        TreeWriter writer = Trees.with();
        Trees.apply(writer, Trees.create("/big", value));
        Trees.apply(writer, Trees.create("/big/child", null));
        Trees.apply(writer, new Txn.Delete("/big/child"));
        Trees.apply(writer, new Txn.SetAcl("/big", Acl.readOnly(), 1));

        assertThat(writer.find("/big").value()).isSameAs(value);
        assertArrayEquals(
                value, Trees.load(Trees.snapshot(writer.publish())).find("/big").value());
    }

    @Test
    void numbersAtTheirExtremesAreKept() {
        TreeWriter writer = Trees.with();
        writer.apply(Long.MAX_VALUE, Long.MIN_VALUE, Trees.create("/a", null, -1));
        writer.apply(Long.MIN_VALUE, Long.MAX_VALUE, new Txn.SetData("/a", null, Integer.MIN_VALUE));

        assertThat(writer.find("/a").storedStat())
                .isEqualTo(new StoredStat(
                        Long.MAX_VALUE,
                        Long.MIN_VALUE,
                        Long.MIN_VALUE,
                        Long.MAX_VALUE,
                        Integer.MIN_VALUE,
                        0,
                        0,
                        -1,
                        Long.MAX_VALUE));
    }
}
