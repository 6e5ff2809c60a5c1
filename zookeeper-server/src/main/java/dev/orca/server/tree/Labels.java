package dev.orca.server.tree;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;

/** Limits the names that clients can bring into a metric, which forgets none and spends more on each than a znode costs. */
final class Labels {
    private final int limit;
    private final String rest;
    private final AtomicInteger count = new AtomicInteger();

    /** A table of the admitted names' hashes. A set of the names would cost each request four cache misses. */
    private final AtomicIntegerArray hashes;

    Labels(int limit, String rest) {
        this.limit = limit;
        this.rest = rest;
        this.hashes = new AtomicIntegerArray(2 * limit + 1);
    }

    /** The first names keep their own, and so does one with the hash of any of those. All others share one. */
    String label(String name) {
        int hash = name.hashCode() == 0 ? 1 : name.hashCode();
        int at = Integer.remainderUnsigned(hash * 0x9e3779b1, hashes.length());
        for (int found; (found = hashes.get(at)) != hash; at = (at + 1) % hashes.length()) {
            if (found == 0) {
                if (count.get() >= limit || count.incrementAndGet() > limit) {
                    return rest;
                }
                if (hashes.compareAndSet(at, 0, hash)) {
                    break;
                }
            }
        }
        return name;
    }
}
