package dev.orca.server.storage.log;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Writes the log out for a learner's sync, and gives up if that hangs. A leader with a frozen volume goes on leading,
 * and may need that very learner for its quorum.
 */
public final class TimedWrite {
    private static final long PATIENCE_MILLIS = 1000;

    private final LogWriter log;
    private final ThreadPoolExecutor thread = new ThreadPoolExecutor(
            0, 1, 1, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), new DefaultThreadFactory("orca-log-out", true));

    public TimedWrite(LogWriter log) {
        this.log = log;
    }

    /** See {@link LogWriter#writtenOut}. */
    public long writtenOut() throws IOException {
        FutureTask<Long> write = new FutureTask<>(log::writtenOut);
        thread.execute(write);
        try {
            return write.get(PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
        } catch (ExecutionException | TimeoutException e) {
            throw new IOException("a write to the log has failed or hangs", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted while the log was being written");
        } finally {
            thread.remove(write);
        }
    }
}
