package dev.orca.server.engine;

import dev.orca.server.storage.log.LogWriter;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.concurrent.Semaphore;

/** The thread that empties the log's ring between flushes, since the {@link Flusher} may be waiting for an fsync. */
final class LogDrain {
    private final Replica replica;
    private final Engine engine;
    private final LogWriter log;
    private final Semaphore requests = new Semaphore(0);
    private final Semaphore ended = new Semaphore(0);
    private volatile boolean closing;

    LogDrain(Replica replica, Engine engine) {
        this.replica = replica;
        this.engine = engine;
        this.log = replica.storage().log();
        new DefaultThreadFactory("orca-log", true).newThread(this::run).start();
    }

    /** The engine is woken when the kernel has all that is queued now. */
    void request() {
        requests.release();
    }

    /** Lets the write under way finish. */
    void close() {
        closing = true;
        requests.release();
        ended.acquireUninterruptibly();
    }

    private void run() {
        try {
            while (!closing) {
                requests.acquireUninterruptibly();
                requests.drainPermits();
                if (log.writeDue()) {
                    log.write();
                }
                engine.wake();
            }
        } catch (RuntimeException e) {
            replica.diskFailed(e);
        } finally {
            ended.release();
        }
    }
}
