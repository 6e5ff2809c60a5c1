package dev.orca.server.journal;

import dev.orca.server.storage.log.LogWriter;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.concurrent.Semaphore;

/** The thread that empties the log's ring between flushes, since the {@link Flusher} may be waiting for an fsync. */
final class LogDrain {
    private final ThreadedLog.Owner owner;
    private final Runnable wake;
    private final LogWriter log;
    private final Semaphore requests = new Semaphore(0);
    private final Semaphore ended = new Semaphore(0);
    private volatile boolean closing;

    LogDrain(ThreadedLog.Owner owner, Runnable wake) {
        this.owner = owner;
        this.wake = wake;
        this.log = owner.log();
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
                wake.run();
            }
        } catch (RuntimeException e) {
            owner.diskFailed(e);
        } finally {
            ended.release();
        }
    }
}
