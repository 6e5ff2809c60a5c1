package dev.orca.tree;

import org.jspecify.annotations.Nullable;

/**
 * A znode that needs more than its cell, because it has children or a large value. An <em>entry</em> is either one of
 * these or a bare cell, and the static methods take both.
 */
final class Branch {
    private static final long GUARD_FACTOR = 0x9e3779b97f4a7c15L;

    /** Only this burst may change the fields. */
    private final long burst;

    private byte[] cell;
    private final byte @Nullable [] largeValue;
    private Page children = Page.EMPTY;
    /** Only for metrics, and not checked. */
    private long childNameChars;

    private long descendants;
    private long descendantBytes;
    /** Moves by the same steps as the totals, so an update does not hide damage to them. */
    private long guard;

    private Branch(long burst, byte[] cell, byte @Nullable [] largeValue) {
        this.burst = burst;
        this.cell = cell;
        this.largeValue = largeValue;
    }

    /** The entry for a znode with no children. */
    static Object leaf(byte[] cell, byte @Nullable [] value, long burst) {
        return value != null && value.length > Header.MAX_INLINE_BYTES ? new Branch(burst, cell, value) : cell;
    }

    /** The entry itself if this burst made it, and otherwise a copy that the burst may change. */
    static Branch owned(Object entry, long burst) {
        if (entry instanceof Branch branch) {
            return branch.burst == burst ? branch : new Branch(burst, branch.cell, branch.largeValue).adopt(branch);
        }
        return new Branch(burst, (byte[]) entry, null);
    }

    static Object withValue(Object entry, byte[] cell, byte @Nullable [] value, long burst) {
        Object leaf = leaf(cell, value, burst);
        return entry instanceof Branch old && !old.children.isEmpty()
                ? owned(leaf, burst).adopt(old)
                : leaf;
    }

    private Branch adopt(Branch old) {
        children = old.children;
        childNameChars = old.childNameChars;
        descendants = old.descendants;
        descendantBytes = old.descendantBytes;
        guard = old.guard;
        return this;
    }

    static byte[] cell(Object entry) {
        return entry instanceof Branch branch ? branch.cell : (byte[]) entry;
    }

    static Page children(Object entry) {
        return entry instanceof Branch branch ? branch.children : Page.EMPTY;
    }

    /** Not yet checked. */
    static byte @Nullable [] largeValue(Object entry) {
        return entry instanceof Branch branch ? branch.largeValue : null;
    }

    static long childNameChars(Object entry) {
        return entry instanceof Branch branch ? branch.childNameChars : 0;
    }

    static long descendants(Object entry) {
        return entry instanceof Branch branch ? branch.verified().descendants : 0;
    }

    static long descendantBytes(Object entry) {
        return entry instanceof Branch branch ? branch.verified().descendantBytes : 0;
    }

    private Branch verified() {
        if (guard != descendants * GUARD_FACTOR + descendantBytes) {
            throw new DamagedTreeException("the size of a subtree");
        }
        return this;
    }

    void setCell(byte[] cell) {
        this.cell = cell;
    }

    void setChildren(Page children) {
        this.children = children;
    }

    void addChildNameChars(long chars) {
        childNameChars += chars;
    }

    void addBelow(long nodes, long bytes) {
        descendants += nodes;
        descendantBytes += bytes;
        guard += nodes * GUARD_FACTOR + bytes;
    }

    /** The cell alone, if that is enough by now. */
    Object smallest() {
        return children.isEmpty() && largeValue == null ? cell : this;
    }
}
