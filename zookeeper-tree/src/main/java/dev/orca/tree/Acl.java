package dev.orca.tree;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An access control list. A tree keeps one copy of each, in the form that snapshots use, and checks it at each use. */
public final class Acl implements Comparable<Acl> {
    private static final int ALL_PERMISSIONS = 31;
    private static final int READ = 1;
    private static final int FINGERPRINT_AT = Integer.BYTES;
    private static final int LIST_AT = 2 * Integer.BYTES;
    private static final int REPLACEMENT_CHARACTER = 0xfffd;

    /** Its payload is what anyone may do, the {@link #fingerprint}, and then the list. */
    private final byte[] cell;

    /** ZooKeeper's wire format allows a null for either text. */
    public record Entry(
            int permissions,
            @Nullable String scheme,
            @Nullable String id) {}

    private Acl(byte[] cell) {
        this.cell = cell;
    }

    // No constants: loading the tree again must leave no array that may have been damaged.
    public static Acl open() {
        return forAnyone(ALL_PERMISSIONS);
    }

    static Acl readOnly() {
        return forAnyone(READ);
    }

    /** For a znode whose ACL its snapshot lacks. Not the empty list, which ZooKeeper takes as open to all. */
    public static Acl closed() {
        return of(List.of(new Entry(0, "digest", "acl-not-in-snapshot:")));
    }

    private static Acl forAnyone(int permissions) {
        return of(List.of(new Entry(permissions, "world", "anyone")));
    }

    public static Acl of(List<Entry> entries) {
        int anyone = entries.isEmpty() ? ALL_PERMISSIONS : 0;
        int bytes = LIST_AT + Integer.BYTES;
        int fingerprint = entries.size();
        for (Entry entry : entries) {
            bytes += 3 * Integer.BYTES + utf8(entry.scheme).length + utf8(entry.id).length;
            fingerprint = fold(fold(fold(fingerprint, entry.permissions), entry.scheme), entry.id);
            if ("world".equals(entry.scheme) && "anyone".equals(entry.id)) {
                anyone |= entry.permissions;
            }
        }
        byte[] cell = Cell.open(new byte[0], 0, 0, bytes);
        ByteBuffer out = ByteBuffer.wrap(cell).position(Cell.keyEnd(cell));
        out.putInt(anyone).putInt(fingerprint).putInt(entries.size());
        for (Entry entry : entries) {
            out.putInt(entry.permissions);
            putText(out, entry.scheme);
            putText(out, entry.id);
        }
        return new Acl(Cell.seal(cell));
    }

    private static int fold(int state, @Nullable String text) {
        int folded = state;
        for (int i = 0; text != null && i < text.length(); i++) {
            char next = text.charAt(i);
            if (!Character.isSurrogate(next) && next != REPLACEMENT_CHARACTER) {
                folded = fold(folded, next);
            }
        }
        return fold(folded, -1);
    }

    private static int fold(int state, int input) {
        return Integer.rotateLeft((state ^ input) * 0x9e3779b1, 15);
    }

    private static byte[] utf8(@Nullable String text) {
        return text == null ? new byte[0] : text.getBytes(UTF_8);
    }

    private static void putText(ByteBuffer out, @Nullable String text) {
        byte[] bytes = utf8(text);
        out.putInt(text == null ? -1 : bytes.length).put(bytes);
    }

    private static @Nullable String getText(ByteBuffer in) {
        int length = in.getInt();
        if (length < 0) {
            return null;
        }
        byte[] bytes = new byte[length];
        in.get(bytes);
        return new String(bytes, UTF_8);
    }

    public List<Entry> entries() {
        ByteBuffer in = ByteBuffer.wrap(encoded());
        Entry[] entries = new Entry[in.getInt()];
        Arrays.setAll(entries, i -> new Entry(in.getInt(), getText(in), getText(in)));
        return List.of(entries);
    }

    /** The number of entries. */
    public int size() {
        return Cell.getInt(cell, Cell.keyEnd(Cell.verify(cell)) + LIST_AT);
    }

    /** Whether this is {@link #open}. If so, a check need not decode the entries. */
    public boolean isOpen() {
        int at = Cell.keyEnd(Cell.verify(cell));
        return Cell.getInt(cell, at) == ALL_PERMISSIONS && Cell.getInt(cell, at + LIST_AT) == 1;
    }

    byte[] encoded() {
        return Arrays.copyOfRange(Cell.verify(cell), Cell.keyEnd(cell) + LIST_AT, cell.length);
    }

    /**
     * The same on every sound server. ZooKeeper's log and replication turn a character above U+FFFF into U+FFFDs, while
     * the leader keeps it, so this leaves both out.
     */
    int fingerprint() {
        return Cell.getInt(cell, Cell.keyEnd(Cell.verify(cell)) + FINGERPRINT_AT);
    }

    /** Keeps a hash map quick even if clients choose lists whose checksums collide. */
    @Override
    public int compareTo(Acl other) {
        return Arrays.compare(cell, other.cell);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Acl acl && Arrays.equals(cell, acl.cell);
    }

    @Override
    public int hashCode() {
        return Cell.checksum(cell);
    }

    @Override
    public String toString() {
        return entries().toString();
    }

    public boolean isReadableByAnyone() {
        return (Cell.getInt(cell, Cell.keyEnd(Cell.verify(cell))) & READ) != 0;
    }
}
