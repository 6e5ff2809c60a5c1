package dev.orca.tree;

import static dev.orca.tree.Splices.inserted;
import static dev.orca.tree.Splices.joined;
import static dev.orca.tree.Splices.removed;
import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A B+ tree of entries in the order of their cells' keys. A change returns the new top page, and copies every page on
 * its way that an earlier burst made. Arrays have no spare room.
 */
final class Page {
    static final Page EMPTY = new Page(-1, new Object[0], null);
    /** Each level costs a search several cache misses, and a change after a publication copies 512 bytes for each. */
    private static final int MAX_SLOTS = 128;

    private static final int MIN_SLOTS = MAX_SLOTS / 4;

    private final long burst;
    /** Entries in a bottom page, and pages in any other. */
    private Object[] slots;
    /** Null in a bottom page. Keys from bound i on are right of slot i. Copies of the page share this array. */
    private byte @Nullable [][] bounds;

    /**
     * A byte of each key's hash, in a bottom page that has been searched. It spares a search the cache misses of all the
     * other cells. It is only a hint, so it needs no checksum, and readers may race to make it.
     */
    private byte @Nullable [] tags;

    private Page(long burst, Object[] slots, byte @Nullable [][] bounds) {
        this.burst = burst;
        this.slots = slots;
        this.bounds = bounds;
    }

    /** The entries must be in order, and no key may repeat. */
    static Page of(List<Object> entries, long burst) {
        Object[] level = entries.toArray();
        byte[][] between = null;
        while (level.length > MAX_SLOTS) {
            Object[] pages = new Object[(level.length + MAX_SLOTS - 1) / MAX_SLOTS];
            byte[][] betweenPages = new byte[pages.length - 1][];
            Page whole = new Page(burst, level, between);
            int from = 0;
            for (int i = 0; i < pages.length; i++) {
                int to = (int) ((i + 1L) * level.length / pages.length);
                pages[i] = whole.slice(from, to);
                if (i > 0) {
                    betweenPages[i - 1] = whole.boundBefore(from);
                }
                from = to;
            }
            level = pages;
            between = betweenPages;
        }
        return new Page(burst, level, between);
    }

    boolean isEmpty() {
        return slots.length == 0;
    }

    boolean isBottom() {
        return bounds == null;
    }

    int width() {
        return slots.length;
    }

    Object slot(int index) {
        return slots[index];
    }

    /** The entry with this key. Its cell is verified, and so is an absence. */
    @Nullable
    Object find(byte[] key, int from, int to) {
        Page page = this;
        while (!page.isBottom()) {
            page = (Page) page.slots[page.countBelow(key, from, to)];
        }
        int at = page.search(key, from, to);
        if (at >= 0) {
            Cell.verify(page.keyAt(at));
            return page.slots[at];
        }
        for (page = this; !page.isBottom(); ) {
            page = (Page) page.slots[page.verifiedPlace(key, from, to)];
        }
        page.verifyAround(-at - 1);
        return null;
    }

    /** The slot at which the keys from this one on begin. */
    int verifiedPlace(byte[] key, int from, int to) {
        int at = countBelow(key, from, to);
        verifyAround(at);
        return at;
    }

    /** A damaged key that misleads a binary search ends up beside the place where the search stops. */
    private void verifyAround(int at) {
        if (at > 0) {
            Cell.verify(keyAt(at - 1));
        }
        if (at < keyCount()) {
            Cell.verify(keyAt(at));
        }
    }

    private int keyCount() {
        return bounds == null ? slots.length : bounds.length;
    }

    private byte[] keyAt(int index) {
        return bounds == null ? Branch.cell(slots[index]) : bounds[index];
    }

    private int countBelow(byte[] key, int from, int to) {
        int at = search(key, from, to);
        if (at < 0) {
            return -at - 1;
        }
        return isBottom() ? at : at + 1;
    }

    /** Answers as {@link Arrays#binarySearch(int[], int)} does. */
    private int search(byte[] key, int from, int to) {
        if (isBottom() && width() > 1) {
            byte tag = tag(key, from, to);
            byte[] hints = tags();
            for (int at = 0; at < hints.length; at++) {
                if (hints[at] == tag && Cell.compare(keyAt(at), key, from, to) == 0) {
                    return at;
                }
            }
        }
        int low = 0;
        int high = keyCount() - 1;
        while (low <= high) {
            int middle = (low + high) >>> 1;
            int order = Cell.compare(keyAt(middle), key, from, to);
            if (order == 0) {
                return middle;
            } else if (order < 0) {
                low = middle + 1;
            } else {
                high = middle - 1;
            }
        }
        return -low - 1;
    }

    private byte[] tags() {
        byte[] known = tags;
        if (known == null) {
            known = new byte[width()];
            for (int at = 0; at < known.length; at++) {
                known[at] = tag(keyAt(at), Cell.keyStart(keyAt(at)), Cell.keyEnd(keyAt(at)));
            }
            tags = known;
        }
        return known;
    }

    private static byte tag(byte[] key, int from, int to) {
        return (byte) Cell.crc(key, from, to);
    }

    /** Adds or replaces. The caller must have tried to {@link #find} the key, which verifies the way to it. */
    Page with(Object entry, long burst) {
        byte[] cell = Branch.cell(entry);
        Page top = change(cell, Cell.keyStart(cell), Cell.keyEnd(cell), entry, burst);
        if (top.width() > MAX_SLOTS) {
            top = new Page(burst, new Object[] {top}, new byte[0][]);
            top.split(0);
        }
        return top;
    }

    /** The caller must have found the key. */
    Page without(byte[] key, int from, int to, long burst) {
        Page top = change(key, from, to, null, burst);
        if (!top.isBottom() && top.width() == 1) {
            return (Page) top.slots[0];
        }
        return top.isEmpty() ? EMPTY : top;
    }

    /** May leave the page that it returns too wide or too narrow, for the one above to mend. */
    private Page change(byte[] key, int from, int to, @Nullable Object entry, long burst) {
        if (isBottom()) {
            int at = search(key, from, to);
            if (entry == null) {
                return withSlots(removed(slots, at), tags == null ? null : removed(tags, at), burst);
            }
            if (at >= 0) {
                return withSlot(at, entry, burst);
            }
            byte[] moreTags = tags == null ? null : inserted(tags, -at - 1, tag(key, from, to));
            return withSlots(inserted(slots, -at - 1, entry), moreTags, burst);
        }
        int at = countBelow(key, from, to);
        Page below = ((Page) slots[at]).change(key, from, to, entry, burst);
        Page page = withSlot(at, below, burst);
        if (below.width() > MAX_SLOTS) {
            page.split(at);
        } else if (below.width() < MIN_SLOTS) {
            page.join(Math.max(0, at - 1));
        }
        return page;
    }

    private Page withSlot(int at, Object content, long burst) {
        Page page = this.burst == burst ? this : new Page(burst, slots.clone(), bounds);
        page.tags = tags;
        if (page.slots[at] != content) {
            page.slots[at] = content;
        }
        return page;
    }

    private Page withSlots(Object[] fresh, byte @Nullable [] freshTags, long burst) {
        Page page = this.burst == burst ? this : new Page(burst, fresh, bounds);
        page.slots = fresh;
        page.tags = freshTags;
        return page;
    }

    /** This page and the one in the slot are both of the current burst. */
    private void split(int at) {
        Page wide = (Page) slots[at];
        int half = wide.width() / 2;
        bounds = inserted(requireNonNull(bounds), at, wide.boundBefore(half));
        slots = inserted(slots, at + 1, wide.slice(half, wide.width()));
        slots[at] = wide.slice(0, half);
    }

    private void join(int at) {
        Page left = (Page) slots[at];
        Page right = (Page) slots[at + 1];
        byte[][] own = requireNonNull(bounds);
        byte[][] joinedBounds = left.bounds == null
                ? null
                : joined(inserted(left.bounds, left.bounds.length, own[at]), requireNonNull(right.bounds));
        Page both = new Page(burst, joined(left.slots, right.slots), joinedBounds);
        bounds = removed(own, at);
        slots = removed(slots, at + 1);
        slots[at] = both;
        if (both.width() > MAX_SLOTS) {
            split(at);
        }
    }

    private Page slice(int from, int to) {
        return new Page(
                burst,
                Arrays.copyOfRange(slots, from, to),
                bounds == null ? null : Arrays.copyOfRange(bounds, from, to - 1));
    }

    private byte[] boundBefore(int at) {
        return bounds == null ? Cell.between(keyAt(at - 1), keyAt(at)) : bounds[at - 1];
    }
}
