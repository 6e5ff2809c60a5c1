package dev.orca.server.storage.log;

import java.util.concurrent.ThreadLocalRandom;
import org.apache.zookeeper.server.ZooKeeperServer;

/**
 * Says when the next snapshot is due: somewhere between half and all of {@code snapCount} or {@code snapSizeLimitInKb},
 * so that servers do not all take one at once. The log writer's lock guards it.
 */
final class SnapshotSchedule {
    private final long maxTxns = ZooKeeperServer.getSnapCount();
    private final long maxBytes = ZooKeeperServer.getSnapSizeInBytes();
    private long txnsLeft;
    private long bytesLeft;

    SnapshotSchedule() {
        restart();
    }

    void restart() {
        txnsLeft = upperHalfOf(maxTxns);
        bytesLeft = maxBytes > 0 ? upperHalfOf(maxBytes) : Long.MAX_VALUE;
    }

    void count(long txns, long bytes) {
        txnsLeft -= txns;
        bytesLeft -= bytes;
    }

    void request() {
        txnsLeft = -1;
    }

    boolean due() {
        return txnsLeft < 0 || bytesLeft < 0;
    }

    private static long upperHalfOf(long limit) {
        return limit / 2 + ThreadLocalRandom.current().nextLong(limit / 2);
    }
}
