package dev.orca.server.storage.log;

import dev.orca.core.Zxids;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A stretch of the log that cannot be read, or is not there.
 *
 * @param after the last zxid that is in hand before the hole
 * @param anchor the good record after the hole; or, if the log ends in the hole, the last zxid known to be lost
 * @param from where the last good record before the hole ends, if there is one
 * @param to where the good record after the hole starts, if there is one
 * @param kind what the bytes look like
 */
public record Hole(
        long after,
        long anchor,
        @Nullable Spot from,
        @Nullable Spot to,
        Kind kind) {
    /** A place in a log file. */
    public record Spot(Path file, long offset) {}

    /** What is in the place of the records. */
    public enum Kind {
        /** Nothing, or zeros: a crash leaves the same. */
        BLANK,
        /** Bytes that no interrupted write leaves. */
        GARBLED,
        /** Bad bytes between two records that follow each other: nothing is lost, but ZooKeeper would stop here. */
        HARMLESS
    }

    /** True if no good record follows. */
    public boolean atEnd() {
        return to == null;
    }

    /** True if the log ends in a record that is bad but still in place, which shows that none followed it. */
    public boolean isOneSpoiltRecord() {
        return atEnd() && kind == Kind.GARBLED && (anchor == after + 1 || Zxids.opensEpoch(anchor));
    }

    /** Names the transactions, for an operator. */
    public String transactions() {
        long last = atEnd() ? anchor : anchor - 1;
        if (!atEnd() && Zxids.opensEpoch(anchor)) {
            return "the transactions between " + Zxids.hex(after) + " and " + Zxids.hex(anchor);
        }
        if (last == after + 1) {
            return "transaction " + Zxids.hex(last);
        }
        return Zxids.epoch(last) == Zxids.epoch(after)
                ? "transactions " + Zxids.hex(after + 1) + " to " + Zxids.hex(last)
                : "the transactions after " + Zxids.hex(after) + " up to " + Zxids.hex(last);
    }

    /** What is wrong and where, for an operator. */
    public String describe() {
        if (kind == Kind.HARMLESS && to != null) {
            return to.file() + " has bad bytes before offset " + to.offset() + ", though no transaction is missing";
        }
        String place = from != null
                ? " after offset " + from.offset() + " of " + from.file()
                : to != null ? " before offset " + to.offset() + " of " + to.file() : "";
        return "the log lacks " + transactions() + place;
    }
}
