package dev.orca.tree;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.stream.Stream;

/**
 * Names in numbered groups, each in the order of children. Like a version of the tree it never changes, shares its parts
 * with the one that it was made from, and checks what it gives out.
 */
public final class NameGroups {
    public static final NameGroups EMPTY = new NameGroups(Page.EMPTY, 0, 0);

    /** An array's header, a cell's checksum and length, the group, padding, and a slot in a page. */
    private static final int ENTRY_BYTES = 16 + 5 + Long.BYTES + 4 + 6;

    private final Page top;
    private final long burst;
    private final long heapBytes;

    private NameGroups(Page top, long burst, long heapBytes) {
        this.top = top;
        this.burst = burst;
        this.heapBytes = heapBytes;
    }

    /** An estimate. */
    public long heapBytes() {
        return heapBytes;
    }

    /** From this name or the first above it. */
    public Iterator<String> names(long group, String from) {
        byte[] start = key(group, from);
        Cursor cursor = new Cursor(top, start);
        return Stream.generate(() -> cursor.hasNext() ? Branch.cell(cursor.next()) : null)
                .takeWhile(cell -> cell != null && ByteBuffer.wrap(cell).getLong(Cell.keyStart(cell)) == group)
                .map(cell -> Cell.keyText(cell, Long.BYTES))
                .iterator();
    }

    public Editor edit() {
        return new Editor(this);
    }

    private static byte[] key(long group, String name) {
        byte[] text = name.getBytes(UTF_8);
        return ByteBuffer.allocate(Long.BYTES + text.length)
                .putLong(group)
                .put(text)
                .array();
    }

    /** Makes the next one. It changes in place what it has already copied. */
    public static final class Editor {
        private Page top;
        private long burst;
        private long heapBytes;

        private Editor(NameGroups from) {
            top = from.top;
            burst = from.burst + 1;
            heapBytes = from.heapBytes;
        }

        public void add(long group, String name) {
            byte[] key = key(group, name);
            if (top.find(key, 0, key.length) == null) {
                top = top.with(Cell.seal(Cell.open(key, 0, key.length, 0)), burst);
                heapBytes += ENTRY_BYTES + key.length - Long.BYTES;
            }
        }

        public void remove(long group, String name) {
            byte[] key = key(group, name);
            if (top.find(key, 0, key.length) != null) {
                top = top.without(key, 0, key.length, burst);
                heapBytes -= ENTRY_BYTES + key.length - Long.BYTES;
            }
        }

        public long heapBytes() {
            return heapBytes;
        }

        public NameGroups publish() {
            return new NameGroups(top, burst++, heapBytes);
        }
    }
}
