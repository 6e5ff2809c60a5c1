package org.apache.zookeeper.server;

import org.jspecify.annotations.NullMarked;

/** ZooKeeper's throttler, without a lock and a signal for each request while it has no limit. Internal to Orca. */
@NullMarked
public final class OrcaThrottler extends RequestThrottler {
    public OrcaThrottler(ZooKeeperServer server) {
        super(server);
    }

    /** If the limit is lifted while the thread sleeps, it wakes by itself after its stall time. */
    @Override
    @SuppressWarnings("UnsynchronizedOverridesSynchronized")
    public void throttleWake() {
        if (getMaxRequests() > 0) {
            super.throttleWake();
        }
    }
}
