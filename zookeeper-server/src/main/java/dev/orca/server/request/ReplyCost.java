package dev.orca.server.request;

import dev.orca.server.tree.Listing;
import java.util.List;

/**
 * What it takes to make a reply, known before any name is decoded or any value verified.
 *
 * @param items names, and parts of a multiRead
 * @param copiedBytes the least that the reply adds to the heap
 * @param sharedBytes in values that are sent from the tree's own arrays
 */
record ReplyCost(long items, long copiedBytes, long sharedBytes) {
    static final ReplyCost NONE = new ReplyCost(0, 0, 0);

    // Below these, a hand-off to a worker would cost about as much as it saves.
    private static final int CHEAP_ITEMS = 500;
    private static final int CHEAP_BYTES = 256 << 10;

    static ReplyCost ofValue(int bytes) {
        return ReplyBody.shares(bytes) ? new ReplyCost(0, 0, bytes) : new ReplyCost(0, bytes, 0);
    }

    /** Exact for Orca's listings of ASCII names. */
    static ReplyCost ofNames(List<String> names) {
        long chars = names instanceof Listing listing ? listing.nameChars() : names.size();
        return new ReplyCost(names.size(), Integer.BYTES * (1L + names.size()) + chars, 0);
    }

    ReplyCost plusPart(ReplyCost part) {
        return new ReplyCost(items + 1 + part.items, copiedBytes + part.copiedBytes, sharedBytes + part.sharedBytes);
    }

    boolean dear() {
        return items > CHEAP_ITEMS || leastBytes() > CHEAP_BYTES;
    }

    long leastBytes() {
        return copiedBytes + sharedBytes;
    }
}
