package dev.orca.server.request;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Threads for what would hold an event loop up. A connection stops reading while it has work here, so the queues are
 * bounded by the connections, which they serve in turn. Servers in one JVM share them.
 */
final class Workers {
    private static final int CORES = Runtime.getRuntime().availableProcessors();
    private static final int IDLE_SECONDS = 30;

    /** Two at least, so that one huge reply does not hold all others up. */
    static final Executor REPLIES = pool("orca-replies", Math.max(2, CORES / 2));

    static final Executor HANDSHAKES = pool("orca-tls", CORES);

    private Workers() {}

    private static Executor pool(String name, int threads) {
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                threads,
                threads,
                IDLE_SECONDS,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                new DefaultThreadFactory(name, true));
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }
}
