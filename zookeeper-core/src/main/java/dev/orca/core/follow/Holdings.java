package dev.orca.core.follow;

import dev.orca.cad.Reserve;
import dev.orca.core.Entry;
import java.util.OptionalLong;

/** A witness's count of what it holds, and its choice of when to discard. */
final class Holdings {
    /** Around each record in the log. */
    private static final int FRAME_BYTES = 13;

    private static final long LARGEST_STEP_BYTES = 32 << 20;

    private Reserve reserve;
    private long lastLogged;

    /** The files that the last discard had to leave end here, so another is of no use before the floor does. */
    private long filesEnd;

    Holdings(Reserve atStart) {
        this.reserve = atStart;
    }

    void logged(Entry entry) {
        lastLogged = entry.zxid();
        change(reserve.base(), entry.bytes().length + FRAME_BYTES);
    }

    /**
     * The base to discard through now, if that is worth its fsyncs.
     *
     * @param onDisk this witness's own log; it never passes that by itself
     */
    OptionalLong discardDue(long floor, long onDisk, boolean fed) {
        long base = Math.min(floor, onDisk);
        boolean enough = reserve.usedBytes() >= stepBytes() || (!fed && reserve.usedBytes() > 0);
        if (!enough || base <= reserve.base() || base < filesEnd) {
            return OptionalLong.empty();
        }
        filesEnd = lastLogged;
        return OptionalLong.of(base);
    }

    void discarded(long base, long freedBytes) {
        change(base, -freedBytes);
    }

    void rebased(Reserve left) {
        reserve = left;
    }

    private void change(long base, long bytes) {
        reserve = new Reserve(base, Math.max(0, reserve.usedBytes() + bytes), reserve.limitBytes());
    }

    long stepBytes() {
        return Math.min(LARGEST_STEP_BYTES, reserve.limitBytes() / 8);
    }

    Reserve reserve() {
        return reserve;
    }
}
