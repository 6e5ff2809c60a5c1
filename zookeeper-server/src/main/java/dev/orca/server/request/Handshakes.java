package dev.orca.server.request;

import dev.orca.server.exit.Fatal;
import io.netty.util.concurrent.Future;
import java.util.ArrayDeque;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * The order in which workers do the steps of clients' TLS handshakes. Under overload, first in, first out would begin
 * each just before its client gives up, and finish none. So those that are begun go first, and then the newest.
 */
public final class Handshakes {
    /** Servers in one JVM share the workers. */
    public static final Handshakes OF_PROCESS = new Handshakes(Workers.HANDSHAKES, Workers.CORES);

    static final int MOST_WAITING = 4096;
    static final int CROWD = 32;

    private final Executor workers;
    private final int threads;
    private final Runnable workTask = Fatal.guarded(this::work);
    // Guarded by this.
    private final ArrayDeque<Step> firstSteps = new ArrayDeque<>();
    /** At most one for each connection. */
    private final ArrayDeque<Step> laterSteps = new ArrayDeque<>();

    private int working;
    private int unfinished;

    private record Step(Handshake of, Runnable task) {}

    Handshakes(Executor workers, int threads) {
        this.workers = workers;
        this.threads = threads;
    }

    /** Whether so many are under way that they keep one another waiting, here or on their clients' machines. */
    public synchronized boolean crowded() {
        return unfinished > CROWD;
    }

    Handshake next() {
        return new Handshake();
    }

    private void work() {
        try {
            for (Step step = take(); step != null; step = take()) {
                step.task().run();
            }
        } finally {
            synchronized (this) {
                working--;
            }
            wakeWorker();
        }
    }

    private synchronized @Nullable Step take() {
        return laterSteps.isEmpty() ? firstSteps.pollLast() : laterSteps.remove();
    }

    private void wakeWorker() {
        synchronized (this) {
            if (working == threads || (firstSteps.isEmpty() && laterSteps.isEmpty())) {
                return;
            }
            working++;
        }
        workers.execute(workTask);
    }

    /** One connection's handshake. */
    final class Handshake implements Executor {
        private boolean begun;

        /** Netty closes a connection whose step is refused. */
        @Override
        public void execute(Runnable task) {
            synchronized (Handshakes.this) {
                if (begun) {
                    laterSteps.add(new Step(this, task));
                } else if (firstSteps.size() == MOST_WAITING) {
                    throw new RejectedExecutionException("too many TLS handshakes wait");
                } else {
                    begun = true;
                    unfinished++;
                    firstSteps.add(new Step(this, task));
                }
            }
            wakeWorker();
        }

        /** If it has failed, as it does when its connection closes, the step that waits is never done. */
        void end(Future<?> outcome) {
            synchronized (Handshakes.this) {
                unfinished -= begun ? 1 : 0;
                // A provider may have no step until after the handshake.
                begun = true;
                if (!outcome.isSuccess()) {
                    firstSteps.removeIf(step -> step.of().equals(this));
                    laterSteps.removeIf(step -> step.of().equals(this));
                }
            }
        }
    }
}
