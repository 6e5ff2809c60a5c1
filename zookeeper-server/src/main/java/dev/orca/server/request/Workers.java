package dev.orca.server.request;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Threads for what would hold an event loop up. Servers in one JVM share them. A connection runs no further request while a
 * reply is being made for it, which bounds that queue and makes clients take turns.
 */
final class Workers {
    static final int CORES = Runtime.getRuntime().availableProcessors();
    private static final int IDLE_SECONDS = 30;

    /** Two at least, so that one huge reply does not hold all others up. */
    static final Executor REPLIES = pool("orca-replies", Math.max(2, CORES / 2));

    /** {@link Handshakes} keeps the queue, and gives each thread one task. */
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
