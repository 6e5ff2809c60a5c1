package dev.orca.server.lane;

import org.apache.zookeeper.server.Request;
import org.apache.zookeeper.server.RequestThrottler;
import org.apache.zookeeper.server.ZooKeeperServer;

/** Lets requests skip ZooKeeper's throttler thread, unless one of that thread's two limits is switched on. */
public final class Intake {
    /** The leader holds this much for every server, so it is a small part of the heap. */
    private static final long MAX_WRITE_BYTES =
            Math.min(32L << 20, Runtime.getRuntime().maxMemory() / 32);

    /** Stays set for the rest of the role, so that no request overtakes one that waits in the throttler. */
    private volatile boolean throttling;

    private volatile int outstandingLimit = -1;

    /** Returns false if the caller must queue the request for the throttler. */
    public boolean submitDirectly(ZooKeeperServer server, Request request) {
        if (throttling || RequestThrottler.getMaxRequests() > 0 || ZooKeeperServer.getThrottledOpWaitTime() > 0) {
            throttling = true;
            return false;
        }
        if (!request.mustDrop()) {
            server.submitRequestNow(request);
        }
        return true;
    }

    /**
     * ZooKeeper's test, without its look-up of a system property and a lock on each request and reply. It only counts
     * requests, though, and a thousand large writes behind a stalled disk would fill the heap.
     */
    public boolean shouldThrottle(ZooKeeperServer server, Clients requests, long outstandingOnConnection) {
        int limit = outstandingLimit;
        if (limit < 0) {
            limit = server.getGlobalOutstandingLimit();
            outstandingLimit = limit;
        }
        return outstandingOnConnection > 0
                && (server.getInProcess() > limit
                        || server.getInflight() > limit
                        || requests.unansweredWriteBytes() > MAX_WRITE_BYTES);
    }
}
