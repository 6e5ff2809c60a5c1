package dev.orca.tree;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Builds a tree from the ACLs and znodes of a snapshot, ZooKeeper's or that of a {@link SnapshotWriter}. */
public final class SnapshotReader {
    private static final long OPEN_ACL_ID = -1;
    private static final NodePath END_MARK = new NodePath(new byte[] {'/'}, 1);

    private final DataInput in;
    private final int maxFieldBytes;
    private final ByteBuffer buffer = ByteBuffer.allocate(SnapshotWriter.NODE_TAIL_BYTES);
    private final Ledger ledger;
    private final Map<Long, Acl> acls = new HashMap<>();
    /** The last znode read, and then its ancestors. */
    private final Deque<Unfinished> open = new ArrayDeque<>();
    /** Starts with the path of each open znode. */
    private byte[] lastPath = new byte[0];

    private final List<String> withoutAcl = new ArrayList<>();

    /** @param withoutAcl the znodes that are {@link Acl#closed} because the snapshot lacks their ACL */
    public record Loaded(TreeWriter writer, List<String> withoutAcl) {}

    /** A field is above the reader's limit, which says nothing against the snapshot. */
    public static final class TooLongException extends IOException {
        private static final long serialVersionUID = 1;

        TooLongException(String what, int bytes, int limit) {
            super(bytes + " for a " + what + " in the snapshot, and the limit is " + limit);
        }
    }

    /** A znode whose children may still follow. */
    private static final class Unfinished {
        final int pathLength;
        final byte @Nullable [] value;
        final Acl acl;
        final StoredStat stat;
        final List<Object> children = new ArrayList<>();
        long childNameChars;
        long descendants;
        long descendantBytes;

        Unfinished(int pathLength, byte @Nullable [] value, Acl acl, StoredStat stat) {
            this.pathLength = pathLength;
            this.value = value;
            this.acl = acl;
            this.stat = stat;
        }
    }

    private SnapshotReader(DataInput in, TreeSettings settings, int maxFieldBytes) {
        this.in = in;
        this.maxFieldBytes = maxFieldBytes;
        this.ledger = new Ledger(settings);
    }

    /**
     * Reads to the end mark and not a byte more, in small pieces, so the input should be buffered. For the zxid, see
     * {@link TreeWriter#setZxid}. As in ZooKeeper, the usage of each quota is counted afresh.
     *
     * @param maxFieldBytes the longest path, value or part of an ACL to accept
     */
    public static Loaded read(Map<Long, Integer> sessions, DataInput in, TreeSettings settings, int maxFieldBytes)
            throws IOException {
        SnapshotReader reader = new SnapshotReader(in, settings, maxFieldBytes);
        sessions.forEach(reader.ledger::openSession);
        reader.readAcls();
        Draft draft = new Draft(reader.ledger, reader.readNodes());
        new Quotas(draft).recountAll();
        return new Loaded(new TreeWriter(draft), reader.withoutAcl);
    }

    private void readAcls() throws IOException {
        for (int left = readCount("ACLs"); left > 0; left--) {
            long id = next(Long.BYTES).getLong();
            List<Acl.Entry> entries = new ArrayList<>();
            for (int entriesLeft = readCount("entries of an ACL"); entriesLeft > 0; entriesLeft--) {
                entries.add(new Acl.Entry(next(Integer.BYTES).getInt(), readText(), readText()));
            }
            acls.put(id, Acl.of(entries));
        }
        acls.put(OPEN_ACL_ID, Acl.open());
    }

    private Object readNodes() throws IOException {
        NodePath path = readPath();
        if (path.length() != 0) {
            throw new IOException("The snapshot starts with " + path + ", not with the root");
        }
        readNode(path);
        for (path = readPath(); !path.isSame(END_MARK); path = readPath()) {
            if (!path.hasName()) {
                throw new IOException("The snapshot has the malformed path '" + path + "'");
            }
            NodePath parent = path.parent();
            finishBelow(parent.length());
            if (!parent.isSame(new NodePath(lastPath, open.element().pathLength))) {
                throw new IOException("The snapshot has " + path + " apart from its parent");
            }
            readNode(path);
        }
        finishBelow(0);
        return finish(open.pop());
    }

    private void readNode(NodePath path) throws IOException {
        byte[] value = readField("value");
        ByteBuffer tail = next(SnapshotWriter.NODE_TAIL_BYTES);
        Acl acl = acls.get(tail.getLong());
        if (acl == null) {
            // A fuzzy snapshot lacks the ACLs that came while it was written. Replaying the log sets them again.
            acl = Acl.closed();
            withoutAcl.add(path.length() == 0 ? "/" : path.toString());
        }
        StoredStat stat = new StoredStat(
                tail.getLong(),
                tail.getLong(),
                tail.getLong(),
                tail.getLong(),
                tail.getInt(),
                tail.getInt(),
                tail.getInt(),
                tail.getLong(),
                tail.getLong());
        open.push(new Unfinished(path.length(), value, acl, stat));
        lastPath = path.bytes();
    }

    private void finishBelow(int pathLength) throws IOException {
        while (open.element().pathLength > pathLength) {
            Unfinished node = open.pop();
            Unfinished parent = open.element();
            parent.children.add(finish(node));
            parent.childNameChars += new NodePath(lastPath, node.pathLength).nameChars();
            parent.descendants += 1 + node.descendants;
            parent.descendantBytes += (node.value == null ? 0 : node.value.length) + node.descendantBytes;
        }
    }

    private Object finish(Unfinished node) throws IOException {
        NodePath path = new NodePath(lastPath, node.pathLength);
        Header header = ledger.add(path, node.stat, node.acl, node.value, node.children.size());
        Object leaf = Branch.leaf(header.toCell(path, node.value), node.value, ledger.burst());
        if (node.children.isEmpty()) {
            return leaf;
        }
        // ZooKeeper writes children in the order of a hash table.
        if (firstOutOfOrder(node.children) != null) {
            Names.sort(node.children);
            byte[] repeated = firstOutOfOrder(node.children);
            if (repeated != null) {
                throw new IOException("The snapshot has " + path + "/" + Cell.keyText(repeated, 0) + " twice");
            }
        }
        Branch branch = Branch.owned(leaf, ledger.burst());
        branch.setChildren(Page.of(node.children, ledger.burst()));
        branch.addChildNameChars(node.childNameChars);
        branch.addBelow(node.descendants, node.descendantBytes);
        return branch;
    }

    private static byte @Nullable [] firstOutOfOrder(List<Object> entries) {
        for (int i = 1; i < entries.size(); i++) {
            byte[] cell = Branch.cell(entries.get(i));
            if (Cell.compare(Branch.cell(entries.get(i - 1)), cell) >= 0) {
                return cell;
            }
        }
        return null;
    }

    private NodePath readPath() throws IOException {
        byte[] bytes = readField("path");
        if (bytes == null) {
            throw new IOException("The snapshot has a znode with no path");
        }
        return new NodePath(bytes, bytes.length);
    }

    private @Nullable String readText() throws IOException {
        byte[] bytes = readField("part of an ACL");
        return bytes == null ? null : new String(bytes, UTF_8);
    }

    private byte @Nullable [] readField(String what) throws IOException {
        int length = next(Integer.BYTES).getInt();
        if (length == -1) {
            return null;
        }
        if (length < 0) {
            throw new IOException("The snapshot has a " + what + " of " + length + " bytes");
        }
        if (length > maxFieldBytes) {
            throw new TooLongException(what, length, maxFieldBytes);
        }
        byte[] bytes = new byte[length];
        in.readFully(bytes);
        return bytes;
    }

    private int readCount(String what) throws IOException {
        int count = next(Integer.BYTES).getInt();
        if (count < 0) {
            throw new IOException("The snapshot claims " + count + " " + what);
        }
        return count;
    }

    private ByteBuffer next(int bytes) throws IOException {
        in.readFully(buffer.array(), 0, bytes);
        return buffer.clear();
    }
}
