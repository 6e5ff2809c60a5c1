package dev.orca.server.txn;

import dev.orca.cad.LostRanges;
import dev.orca.cad.LostRanges.Range;
import dev.orca.core.Zxids;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.zookeeper.Quotas;
import org.apache.zookeeper.server.DataNode;
import org.apache.zookeeper.server.ZKDatabase;
import org.apache.zookeeper.txn.SetDataTxn;

/**
 * Keeps the {@link LostRanges} in the tree, where they follow every truncation and snapshot, and where a leader that
 * never gathers its quorum leaves none.
 *
 * <p>They are the value of a node that every tree has, that cannot be deleted, and that ZooKeeper neither reads nor
 * counts in its digest. So no listing or count changes, and ZooKeeper can replay the transaction.
 */
public final class EpochEnds {
    public static final String PATH = Quotas.quotaZookeeper;

    /** "ORCE" and the version. */
    private static final long HEADER = 0x4f52_4345_0000_0001L;

    private static final int RANGE_BYTES = 2 * Long.BYTES;

    private EpochEnds() {}

    /** Empty if no epoch was opened by {@link #opening}, or if the value was overwritten under ZooKeeper. */
    public static LostRanges read(ZKDatabase database) {
        byte[] value = node(database).getData();
        if (value == null || value.length % RANGE_BYTES != Long.BYTES) {
            return LostRanges.NONE;
        }
        ByteBuffer in = ByteBuffer.wrap(value);
        if (in.getLong() != HEADER) {
            return LostRanges.NONE;
        }
        List<Range> ranges = new ArrayList<>();
        while (in.hasRemaining()) {
            ranges.add(new Range(in.getLong(), in.getLong()));
        }
        return new LostRanges(ranges);
    }

    /**
     * The first transaction of an epoch.
     *
     * @param applied the zxid of the tree from before the epoch
     */
    public static SetDataTxn opening(ZKDatabase database, long epochStart, long applied) {
        // ZooKeeper stamps a leader's tree with the start of its epoch, even if it then commits nothing.
        boolean stamped = Zxids.counter(applied) == 0 && database.getmaxCommittedLog() > 0;
        long lastKept = stamped ? database.getmaxCommittedLog() : applied;
        List<Range> ranges = read(database).opening(epochStart, lastKept).ranges();
        ByteBuffer value =
                ByteBuffer.allocate(Long.BYTES + ranges.size() * RANGE_BYTES).putLong(HEADER);
        ranges.forEach(range -> value.putLong(range.lastKept()).putLong(range.epochStart()));
        return new SetDataTxn(PATH, value.array(), node(database).stat.getVersion() + 1);
    }

    private static DataNode node(ZKDatabase database) {
        return Objects.requireNonNull(database.getNode(PATH), "the tree lacks " + PATH);
    }
}
