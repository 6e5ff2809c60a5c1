package dev.orca.tree;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.Charset;

/** What most tests need. */
final class Trees {
    static final TreeSettings SETTINGS = new TreeSettings(Owners.PLAIN, Charset.defaultCharset());
    static final int MAX_FIELD_BYTES = 1 << 20;

    private Trees() {}

    static byte[] snapshot(Tree tree) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        SnapshotWriter.write(tree, out);
        return out.toByteArray();
    }

    static TreeWriter load(byte[] snapshot) throws IOException {
        return load(snapshot, SETTINGS);
    }

    static TreeWriter load(byte[] snapshot, TreeSettings settings) throws IOException {
        return SnapshotReader.read(new ByteArrayInputStream(snapshot), settings, MAX_FIELD_BYTES);
    }

    static Applied apply(TreeWriter writer, Txn txn) {
        return writer.apply(writer.zxid() + 1, 1_800_000_000_000L + writer.zxid(), txn);
    }

    static Txn.Create create(String path, byte[] value) {
        return create(path, value, Owners.NONE);
    }

    static Txn.Create create(String path, byte[] value, long owner) {
        return new Txn.Create(path, value, Acl.OPEN, owner, Txn.Create.NEXT_CVERSION);
    }

    static TreeWriter with(String... paths) {
        TreeWriter writer = TreeWriter.empty(SETTINGS);
        for (String path : paths) {
            apply(writer, create(path, path.getBytes(UTF_8)));
        }
        return writer;
    }
}
