package dev.orca.tree;

import org.jspecify.annotations.Nullable;

/** A verified entry with the way to it from the root. It is good until the next change to its {@link Draft}. */
final class Spot {
    private final @Nullable Spot above;
    private final NodePath path;
    private final Object entry;
    private @Nullable Header header;

    private Spot(@Nullable Spot above, NodePath path, Object entry) {
        this.above = above;
        this.path = path;
        this.entry = entry;
    }

    static @Nullable Spot locate(Object root, NodePath path) {
        if (!path.isAbsolute()) {
            return null;
        }
        Cell.verify(Branch.cell(root));
        Spot spot = new Spot(null, NodePath.ROOT, root);
        while (spot != null && spot.path.length() < path.length()) {
            spot = spot.child(new NodePath(path.bytes(), path.nameEnd(spot.path.length())));
        }
        return spot;
    }

    @Nullable
    Spot child(NodePath childPath) {
        Object child = Branch.children(entry).find(childPath.bytes(), path.length() + 1, childPath.length());
        return child == null ? null : new Spot(this, childPath, child);
    }

    /** Null at the root. */
    @Nullable
    Spot above() {
        return above;
    }

    NodePath path() {
        return path;
    }

    Object entry() {
        return entry;
    }

    Header header() {
        if (header == null) {
            header = Header.of(entry);
        }
        return header;
    }

    StoredStat stat() {
        return header().stat();
    }
}
