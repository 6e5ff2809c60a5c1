package dev.orca.server.request;

import dev.orca.server.exit.Fatal;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Visits the connections of one thread, so that no request has to read a clock. Time is counted in rounds, and a pause
 * of this server is therefore not held against its clients.
 */
public final class Patrol {
    static final int ROUND_MILLIS = 250;
    static final int CROWD_OF_LARGE_REPLIES = 32;
    private static final Logger LOG = LoggerFactory.getLogger(Patrol.class);

    private final ScheduledExecutorService thread;
    private final Turns requests;
    private final Turns events;
    private final Turns largeWrites;
    private final AtomicInteger unmadeReplies = new AtomicInteger();
    private final Set<Connection> connections = ConcurrentHashMap.newKeySet();

    /** The rounds end when the executor, which must have one thread, shuts down. */
    public Patrol(ScheduledExecutorService thread) {
        this(thread, System::nanoTime);
    }

    Patrol(ScheduledExecutorService thread, LongSupplier clock) {
        this.thread = thread;
        this.requests = new Turns(thread, clock);
        this.events = new Turns(thread, clock);
        this.largeWrites = new Turns(thread, clock);
        var unused = thread.scheduleWithFixedDelay(
                Fatal.guarded(this::round), ROUND_MILLIS, ROUND_MILLIS, TimeUnit.MILLISECONDS);
    }

    void add(Connection connection) {
        connections.add(connection);
    }

    /** Runs the task on the patrol's thread, after the work in hand. */
    public void later(Runnable task) {
        unlessStopping(thread, task);
    }

    /** As {@link #later}, for requests that were put off. They take turns with the sockets. */
    public void runInTurn(Runnable task) {
        unlessStopping(requests, task);
    }

    /** The same for a write of watch events, since one change can fire thousands. */
    public void announceInTurn(Runnable task) {
        unlessStopping(events, task);
    }

    /** The same for a large write. These wait apart, so that a crowd of large replies delays no small one. */
    public void writeInTurn(Runnable task) {
        unlessStopping(largeWrites, task);
    }

    /** Has a worker make the reply of one of these connections. */
    void makeOnWorker(Runnable task) {
        unmadeReplies.incrementAndGet();
        Workers.REPLIES.execute(Fatal.guarded(() -> {
            try {
                task.run();
            } finally {
                unmadeReplies.decrementAndGet();
            }
        }));
    }

    /** Whether requests must take turns too. One look at the sockets can bring those of a whole crowd. */
    boolean crowded() {
        return unmadeReplies.get() + largeWrites.backlog() > CROWD_OF_LARGE_REPLIES;
    }

    private static void unlessStopping(Executor executor, Runnable task) {
        try {
            executor.execute(task);
        } catch (RejectedExecutionException e) {
            LOG.debug("The server is stopping, and closes every connection", e);
        }
    }

    void round() {
        connections.removeIf(connection -> !visit(connection));
    }

    /** An exception must not end the rounds. */
    private static boolean visit(Connection connection) {
        try {
            return connection.visit();
        } catch (RuntimeException e) {
            LOG.warn("Could not check {}", connection, e);
            return true;
        }
    }
}
