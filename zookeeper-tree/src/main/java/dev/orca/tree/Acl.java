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
    static final Acl OPEN = forAnyone(ALL_PERMISSIONS);
    static final Acl READ_ONLY = forAnyone(READ);
    /** Not the empty list, which ZooKeeper takes as open to all. */
    static final Acl CLOSED = forAnyone(0);

    /** Its payload is what anyone may do, and then the list. */
    private final byte[] cell;

    /** ZooKeeper's wire format allows a null for either text. */
    public record Entry(
            int permissions,
            @Nullable String scheme,
            @Nullable String id) {}

    private Acl(byte[] cell) {
        this.cell = cell;
    }

    private static Acl forAnyone(int permissions) {
        return of(List.of(new Entry(permissions, "world", "anyone")));
    }

    public static Acl of(List<Entry> entries) {
        int anyone = entries.isEmpty() ? ALL_PERMISSIONS : 0;
        int bytes = 2 * Integer.BYTES;
        for (Entry entry : entries) {
            bytes += 3 * Integer.BYTES + utf8(entry.scheme).length + utf8(entry.id).length;
            if ("world".equals(entry.scheme) && "anyone".equals(entry.id)) {
                anyone |= entry.permissions;
            }
        }
        byte[] cell = Cell.open(new byte[0], 0, 0, bytes);
        ByteBuffer out = ByteBuffer.wrap(cell).position(Cell.keyEnd(cell));
        out.putInt(anyone).putInt(entries.size());
        for (Entry entry : entries) {
            out.putInt(entry.permissions);
            putText(out, entry.scheme);
            putText(out, entry.id);
        }
        return new Acl(Cell.seal(cell));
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

    /** Whether every client has one of these permissions. If so, a check need not decode the entries. */
    public boolean allowsAnyone(int permissions) {
        return (Cell.getInt(Cell.verify(cell), Cell.keyEnd(cell)) & permissions) != 0;
    }

    byte[] encoded() {
        return Arrays.copyOfRange(Cell.verify(cell), Cell.keyEnd(cell) + Integer.BYTES, cell.length);
    }

    int verifiedChecksum() {
        return Cell.checksum(Cell.verify(cell));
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
}
