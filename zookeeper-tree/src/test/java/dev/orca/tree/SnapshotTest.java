package dev.orca.tree;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.stream.Stream;
import org.apache.jute.BinaryOutputArchive;
import org.apache.jute.OutputArchive;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.data.StatPersisted;
import org.apache.zookeeper.server.DataNode;
import org.junit.jupiter.api.Test;

class SnapshotTest {
    static void writeNode(OutputStream out, String path) throws IOException {
        OutputArchive archive = BinaryOutputArchive.getArchive(out);
        archive.writeBuffer(path.getBytes(UTF_8), "path");
        archive.writeRecord(new DataNode(null, -1L, new StatPersisted()), "node");
    }

    static void writeEnd(OutputStream out) throws IOException {
        BinaryOutputArchive.getArchive(out).writeString("/", "path");
    }

    private static byte[] snapshotOf(String... paths) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(new byte[2 * Integer.BYTES]);
        for (String path : paths) {
            writeNode(out, path);
        }
        writeEnd(out);
        return out.toByteArray();
    }

    /** A leader sends more on the same stream. */
    @Test
    void readingStopsAtTheEndMark() throws IOException {
        byte[] body = Trees.snapshot(Trees.with("/a").publish());
        InputStream in = new ByteArrayInputStream(Arrays.copyOf(body, body.length + 3));

        Trees.read(in, Trees.SETTINGS);

        assertThat(in.available()).isEqualTo(3);
    }

    @Test
    void aSnapshotCutAnywhereIsRefused() throws IOException {
        TreeWriter writer = Trees.with("/a", "/a/b");
        Trees.apply(writer, new Txn.OpenSession(1, 1));
        byte[] body = Trees.snapshot(writer.publish());
        for (int length = 0; length < body.length; length++) {
            byte[] cut = Arrays.copyOf(body, length);
            assertThatThrownBy(() -> Trees.load(cut)).isInstanceOf(EOFException.class);
        }
    }

    @Test
    void whatIsNoTreeIsRefusedWithItsCause() {
        assertRefused("starts with /a, not with the root", "/a");
        assertRefused("/a/b apart from its parent", "", "/a/b");
        assertRefused("/a/b apart from its parent", "", "/c", "/a/b");
        assertRefused("/a twice", "", "/a", "/b", "/a");
        assertRefused("malformed path 'a'", "", "a");
        assertRefused("malformed path '/a/'", "", "/a", "/a/");
        assertRefused("malformed path ''", "", "");
        assertRefused(
                "1048577 for a path in the snapshot, and the limit is 1048576",
                "",
                "/" + "a".repeat(Trees.MAX_FIELD_BYTES));
    }

    private static void assertRefused(String cause, String... paths) {
        assertThatThrownBy(() -> Trees.load(snapshotOf(paths)))
                .isInstanceOf(IOException.class)
                .hasMessageContaining(cause);
    }

    @Test
    void aSnapshotFromBeforeTheConfigZnodeGetsOneAsInZooKeeper() throws Exception {
        byte[] old = snapshotOf("", "/zookeeper", "/zookeeper/quota");
        byte[] config = "server.1=a:1:2".getBytes(UTF_8);
        Oracle oracle = Oracle.load(old);
        oracle.tree.addConfigNode();
        oracle.tree.setData(ZooDefs.CONFIG_NODE, config, -1, 0x500, 99);

        TreeWriter writer = Trees.load(old);
        Applied applied = writer.setConfig(config, 0x500, 99);

        Picture.of(writer.publish()).assertSameAs(Picture.of(oracle));
        assertThat(writer.zxid()).isZero();
        assertThat(applied.changes())
                .containsExactly(new Change(Change.Kind.DATA_CHANGED, ZooDefs.CONFIG_NODE, Acl.readOnly()));
    }

    @Test
    void writesThatComeWhileASnapshotIsWrittenAreNotInIt() throws IOException {
        History history = new History(1, History.Shape.WIDE);
        TreeWriter writer = Trees.with();
        Runnable writes = () -> Stream.generate(history::next).limit(500).forEach(step -> step.applyTo(writer));
        writes.run();
        writes.run();
        Tree version = writer.publish();
        byte[] expected = Trees.snapshot(version);
        ByteArrayOutputStream out = new ByteArrayOutputStream() {
            @Override
            public void write(byte[] bytes, int from, int length) {
                super.write(bytes, from, length);
                writes.run();
            }
        };

        Trees.write(version, out);

        assertThat(expected.length).as("more than one buffer").isGreaterThan(128 << 10);
        assertArrayEquals(expected, out.toByteArray());
    }
}
