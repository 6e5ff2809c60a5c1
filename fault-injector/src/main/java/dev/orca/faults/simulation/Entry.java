package dev.orca.faults.simulation;

import dev.orca.cad.Footprint;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One transaction. It never changes and links to the one before, so it also stands for the log that ends with it and
 * for the tree after it.
 */
final class Entry {
    final long zxid;
    final Entry parent;
    final Membership membership;
    /** The write that it carries; none for a reconfig and for a leader's opening proposal. */
    final @Nullable Request write;

    /** The last entry of an earlier epoch. */
    private final Entry beforeEpoch;

    private final Entry[] newestByKey;

    /** The start of all logs. */
    Entry(Membership membership) {
        this.zxid = 0;
        this.parent = this;
        this.membership = membership;
        this.write = null;
        this.beforeEpoch = this;
        this.newestByKey = new Entry[Request.KEYS];
        Arrays.fill(newestByKey, this);
    }

    Entry(Entry parent, long zxid, Membership membership, @Nullable Request write) {
        this.zxid = zxid;
        this.parent = parent;
        this.membership = membership;
        this.write = write;
        this.beforeEpoch = parent.epoch() == epoch() ? parent.beforeEpoch : parent;
        this.newestByKey = write == null ? parent.newestByKey : parent.newestByKey.clone();
        if (write != null) {
            newestByKey[write.key] = this;
        }
    }

    static long epochStart(long epoch) {
        return epoch << 32;
    }

    long epoch() {
        return zxid >>> 32;
    }

    boolean contains(Entry other) {
        Entry end = this;
        while (end.epoch() > other.epoch()) {
            end = end.beforeEpoch;
        }
        return end.epoch() == other.epoch() && end.zxid >= other.zxid;
    }

    Entry lastSharedWith(Entry other) {
        Entry shared = this;
        while (!other.contains(shared)) {
            shared = shared.parent;
        }
        return shared;
    }

    /** The newest change that a read of this tree shows. */
    Entry shownTo(Request read) {
        return read.key == Request.WHOLE_TREE ? this : newestByKey[read.key];
    }

    Footprint footprint() {
        return write == null ? Footprint.NOTHING : write.footprint();
    }

    @Override
    public String toString() {
        return "0x" + Long.toHexString(zxid);
    }
}
