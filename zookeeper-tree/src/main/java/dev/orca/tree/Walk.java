package dev.orca.tree;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;

/** Visits a znode and all below it, parents first and children in name order. */
final class Walk {
    private final Deque<Level> levels = new ArrayDeque<>();
    private byte[] buffer;
    private NodePath path;
    private Object entry;
    private boolean started;
    private boolean skipping;

    private record Level(Cursor children, int pathLength) {}

    /** The entry must have been verified. */
    Walk(NodePath path, Object entry) {
        this.buffer = Arrays.copyOf(path.bytes(), path.length());
        this.path = path;
        this.entry = entry;
    }

    boolean advance() {
        if (!started) {
            started = true;
            return true;
        }
        if (!skipping && !Branch.children(entry).isEmpty()) {
            levels.push(new Level(new Cursor(Branch.children(entry)), path.length()));
        }
        skipping = false;
        for (; !levels.isEmpty(); levels.pop()) {
            Level level = levels.element();
            if (level.children.hasNext()) {
                enter(level.children.next(), level.pathLength);
                return true;
            }
        }
        return false;
    }

    private void enter(Object child, int slash) {
        byte[] cell = Branch.cell(child);
        int nameBytes = Cell.keyEnd(cell) - Cell.keyStart(cell);
        int length = slash + 1 + nameBytes;
        if (length > buffer.length) {
            buffer = Arrays.copyOf(buffer, 2 * length);
        }
        buffer[slash] = '/';
        System.arraycopy(cell, Cell.keyStart(cell), buffer, slash + 1, nameBytes);
        path = new NodePath(buffer, length);
        entry = child;
    }

    /** The next step passes over all below this znode. */
    void skipChildren() {
        skipping = true;
    }

    /** Zero for the first znode. */
    int depth() {
        return levels.size();
    }

    /** Good until the next step. */
    NodePath path() {
        return path;
    }

    Object entry() {
        return entry;
    }
}
