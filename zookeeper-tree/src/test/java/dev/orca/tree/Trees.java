package dev.orca.tree;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.util.HashMap;
import java.util.Map;

/** What most tests need. */
final class Trees {
    static final TreeSettings SETTINGS = new TreeSettings(Owners.PLAIN, Charset.defaultCharset());
    static final int MAX_FIELD_BYTES = 1 << 20;

    private Trees() {}

    static byte[] snapshot(Tree tree) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        write(tree, out);
        return out.toByteArray();
    }

    /** With the sessions first, as ZooKeeper's code writes them. */
    static void write(Tree tree, OutputStream stream) throws IOException {
        DataOutputStream out = new DataOutputStream(stream);
        Map<Long, Integer> sessions = tree.sessions();
        out.writeInt(sessions.size());
        for (Map.Entry<Long, Integer> session : sessions.entrySet()) {
            out.writeLong(session.getKey());
            out.writeInt(session.getValue());
        }
        SnapshotWriter.write(tree, out);
    }

    static TreeWriter load(byte[] snapshot) throws IOException {
        return load(snapshot, SETTINGS);
    }

    static TreeWriter load(byte[] snapshot, TreeSettings settings) throws IOException {
        return read(new ByteArrayInputStream(snapshot), settings);
    }

    static TreeWriter read(InputStream stream, TreeSettings settings) throws IOException {
        DataInputStream in = new DataInputStream(stream);
        Map<Long, Integer> sessions = new HashMap<>();
        for (int left = in.readInt(); left > 0; left--) {
            sessions.put(in.readLong(), in.readInt());
        }
        return SnapshotReader.read(sessions, in, settings, MAX_FIELD_BYTES).writer();
    }

    static Applied apply(TreeWriter writer, Txn txn) {
        return writer.apply(writer.zxid() + 1, 1_800_000_000_000L + writer.zxid(), txn);
    }

    static Txn.Create create(String path, byte[] value) {
        return create(path, value, Owners.NONE);
    }

    static Txn.Create create(String path, byte[] value, long owner) {
        return new Txn.Create(path, value, Acl.open(), owner, Txn.Create.NEXT_CVERSION);
    }

    static TreeWriter with(String... paths) {
        TreeWriter writer = TreeWriter.empty(SETTINGS);
        for (String path : paths) {
            apply(writer, create(path, path.getBytes(UTF_8)));
        }
        return writer;
    }
}
