package dev.orca.tree;

import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes the ACLs and znodes of one version, and an end mark, as ZooKeeper's snapshots hold them. What comes before and
 * after is the caller's: a file's header, the version's sessions, the seals and the digest.
 */
public final class SnapshotWriter {
    /** A znode's ACL id and stat. */
    static final int NODE_TAIL_BYTES = 68;

    private static final int BUFFER_BYTES = 64 << 10;

    private final DataOutput out;
    private final ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES);

    private SnapshotWriter(DataOutput out) {
        this.out = out;
    }

    /**
     * Needs no buffered stream, and neither flushes nor closes it. It checks all that it writes, and that the znodes
     * which the child lists lead to add up to both digests. On damage it throws before the end mark.
     */
    public static void write(Tree tree, DataOutput out) throws IOException {
        SnapshotWriter writer = new SnapshotWriter(out);

        writer.writeAcls(tree.acls().byId());
        writer.writeNodes(tree);
        writer.putField(new byte[] {'/'}, 1);
        writer.drain();
    }

    private void writeAcls(Map<Integer, Acl> acls) throws IOException {
        room(Integer.BYTES).putInt(acls.size());
        for (Map.Entry<Integer, Acl> acl : acls.entrySet()) {
            room(Long.BYTES).putLong(storedId(acl.getKey()));
            byte[] encoded = acl.getValue().encoded();
            put(encoded, encoded.length);
        }
    }

    /** ZooKeeper's ids start at 1. */
    private static long storedId(int aclId) {
        return aclId + 1L;
    }

    private void writeNodes(Tree tree) throws IOException {
        long zooKeeperDigest = 0;
        long orcaDigest = 0;
        for (Walk walk = tree.walk(); walk.advance(); ) {
            Header header = Header.of(walk.entry());
            zooKeeperDigest += Integer.toUnsignedLong(header.zooKeeperCrc());
            orcaDigest += Digests.orcaTerm(walk.path(), header, tree.acls());
            writeNode(walk.path(), header, header.value(Branch.cell(walk.entry()), Branch.largeValue(walk.entry())));
        }
        if (zooKeeperDigest != tree.zooKeeperDigest() || orcaDigest != tree.orcaDigest()) {
            throw new DamagedTreeException("the sum of all znodes");
        }
    }

    private void writeNode(NodePath path, Header header, byte @Nullable [] value) throws IOException {
        putField(path.bytes(), path.length());
        if (value == null) {
            room(Integer.BYTES).putInt(Header.NULL_VALUE);
        } else {
            putField(value, value.length);
        }
        StoredStat stat = header.stat();
        room(NODE_TAIL_BYTES)
                .putLong(storedId(header.aclId()))
                .putLong(stat.czxid())
                .putLong(stat.mzxid())
                .putLong(stat.ctime())
                .putLong(stat.mtime())
                .putInt(stat.version())
                .putInt(stat.cversion())
                .putInt(stat.aversion())
                .putLong(stat.owner())
                .putLong(stat.pzxid());
    }

    private void putField(byte[] bytes, int length) throws IOException {
        room(Integer.BYTES).putInt(length);
        put(bytes, length);
    }

    private void put(byte[] bytes, int length) throws IOException {
        if (length > BUFFER_BYTES) {
            drain();
            out.write(bytes, 0, length);
        } else {
            room(length).put(bytes, 0, length);
        }
    }

    private ByteBuffer room(int bytes) throws IOException {
        if (buffer.remaining() < bytes) {
            drain();
        }
        return buffer;
    }

    private void drain() throws IOException {
        out.write(buffer.array(), 0, buffer.position());
        buffer.clear();
    }
}
