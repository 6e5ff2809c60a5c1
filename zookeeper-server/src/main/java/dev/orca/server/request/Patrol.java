package dev.orca.server.request;

import dev.orca.server.exit.Fatal;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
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
    private final Set<Connection> connections = ConcurrentHashMap.newKeySet();

    /** The rounds end when the executor, which must have one thread, shuts down. */
    public Patrol(ScheduledExecutorService thread) {
        this.thread = thread;
        var unused = thread.scheduleWithFixedDelay(
                Fatal.guarded(this::round), ROUND_MILLIS, ROUND_MILLIS, TimeUnit.MILLISECONDS);
    }

    void add(Connection connection) {
        connections.add(connection);
    }

    /** Runs the task on the patrol's thread, after the work in hand. */
    public void later(Runnable task) {
        try {
            thread.execute(task);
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
