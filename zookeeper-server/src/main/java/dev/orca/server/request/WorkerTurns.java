package dev.orca.server.request;

import java.util.ArrayDeque;

/**
 * Gives the workers one reply of a connection at a time. Reads that have waited in a lane run all at once, and would
 * otherwise stand before those of every other client.
 */
final class WorkerTurns {
    private final Patrol patrol;

    /** The first is with the workers. */
    private final ArrayDeque<Runnable> tasks = new ArrayDeque<>(0);

    WorkerTurns(Patrol patrol) {
        this.patrol = patrol;
    }

    synchronized void add(Runnable task) {
        tasks.add(task);
        if (tasks.size() == 1) {
            start(task);
        }
    }

    private void start(Runnable task) {
        patrol.makeOnWorker(() -> {
            try {
                task.run();
            } finally {
                next();
            }
        });
    }

    private synchronized void next() {
        tasks.remove();
        if (!tasks.isEmpty()) {
            start(tasks.element());
        }
    }
}
