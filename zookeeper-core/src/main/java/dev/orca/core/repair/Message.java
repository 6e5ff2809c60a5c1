package dev.orca.core.repair;

import dev.orca.cad.Lineage;
import dev.orca.saucr.EpochRule.Position;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.NavigableMap;

/** What servers ask each other about their data, and the answers. */
public sealed interface Message {
    record AskStatus() implements Message {}

    /** The position means something only if the server is whole. One that keeps no lineage shows none. */
    record Status(boolean whole, boolean looking, long currentEpoch, long lastZxid, long repairs, Lineage lineage)
            implements Message {
        public Status withoutLineage() {
            return new Status(whole, looking, currentEpoch, lastZxid, repairs, Lineage.NONE);
        }
    }

    record AskRecords(long after, long through) implements Message {}

    record Records(List<LoggedTxn> records) implements Message {}

    record AskSnapshot() implements Message {}

    record Snapshot(SnapshotOffer offer) implements Message {}

    record AskPiece(SnapshotOffer offer, long offset) implements Message {}

    record Piece(ByteBuffer bytes) implements Message {}

    record AskLoan(long after) implements Message {}

    /**
     * A piece of what a witness holds.
     *
     * @param from its newest zxid at or below the one asked for, or else its base. The records follow it without a gap
     * @param configurationVersion of the configuration in force
     * @param proposedConfiguration the newest that it has stored, which may be that one
     */
    record Loan(
            Position position,
            long base,
            Lineage lineage,
            long configurationVersion,
            long proposedVersion,
            String proposedConfiguration,
            long from,
            List<LoggedTxn> records)
            implements Message {}

    record AskDigests() implements Message {}

    /** The digest of the tree at some recent zxids. Only digests of one version can be compared. */
    record Digests(int version, NavigableMap<Long, Long> byZxid) implements Message {}

    /** The server does not have what was asked for. */
    record Nothing() implements Message {}
}
