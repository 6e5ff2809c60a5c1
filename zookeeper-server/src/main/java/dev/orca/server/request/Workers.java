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
    private static final int CORES = Runtime.getRuntime().availableProcessors();
    private static final int IDLE_SECONDS = 30;
    private static final int WAITING_HANDSHAKES = 4096;

    /** Two at least, so that one huge reply does not hold all others up. */
    static final Executor REPLIES = pool("orca-replies", Math.max(2, CORES / 2), Integer.MAX_VALUE);

    /** A task outlives a client that gives up. Netty closes a connection whose task is refused. */
    static final Executor HANDSHAKES = pool("orca-tls", CORES, WAITING_HANDSHAKES);

    private Workers() {}

    private static Executor pool(String name, int threads, int waiting) {
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                threads,
                threads,
                IDLE_SECONDS,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(waiting),
                new DefaultThreadFactory(name, true));
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }
}
