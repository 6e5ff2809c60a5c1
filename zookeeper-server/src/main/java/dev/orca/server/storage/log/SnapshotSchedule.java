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
    private boolean requested;

    SnapshotSchedule() {
        restart();
    }

    void restart() {
        requested = false;
        txnsLeft = upperHalfOf(maxTxns);
        bytesLeft = maxBytes > 0 ? upperHalfOf(maxBytes) : Long.MAX_VALUE;
    }

    void count(long txns, long bytes) {
        txnsLeft -= txns;
        bytesLeft -= bytes;
    }

    void request() {
        requested = true;
    }

    boolean requested() {
        return requested;
    }

    boolean due() {
        return requested || txnsLeft < 0 || bytesLeft < 0;
    }

    private static long upperHalfOf(long limit) {
        return limit / 2 + ThreadLocalRandom.current().nextLong(limit / 2);
    }
}
