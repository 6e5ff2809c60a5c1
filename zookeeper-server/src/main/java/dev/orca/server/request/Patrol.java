package dev.orca.server.request;

import dev.orca.server.exit.Fatal;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Visits the connections of one thread, so that no request has to read a clock. Time is counted in rounds, and a pause
 * of this server is therefore not held against its clients.
 */
public final class Patrol {
    static final int ROUND_MILLIS = 250;
    private static final Logger LOG = LoggerFactory.getLogger(Patrol.class);

    private final ScheduledExecutorService thread;
    private final Turns requests;
    private final Turns largeWrites;
    private final Set<Connection> connections = ConcurrentHashMap.newKeySet();

    /** The rounds end when the executor, which must have one thread, shuts down. */
    public Patrol(ScheduledExecutorService thread) {
        this(thread, System::nanoTime);
    }

    Patrol(ScheduledExecutorService thread, LongSupplier clock) {
        this.thread = thread;
        this.requests = new Turns(thread, clock);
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
    void runInTurn(Runnable task) {
        unlessStopping(requests, task);
    }

    /** The same for a large write. These wait apart, so that a crowd of large replies delays no small one. */
    public void writeInTurn(Runnable task) {
        unlessStopping(largeWrites, task);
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
