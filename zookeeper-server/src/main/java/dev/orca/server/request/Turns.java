package dev.orca.server.request;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;

/**
 * Runs tasks in order, and lets an event loop look at its sockets after each millisecond of them. Left to itself, Netty
 * runs 64 tasks before it reads the clock, and the quorum's heartbeats wait for them all. Any thread may add.
 */
final class Turns implements Executor {
    static final long ROUND_NANOS = 1_000_000;

    private final ScheduledExecutorService thread;
    private final LongSupplier clock;
    private final Queue<Runnable> waiting = new ConcurrentLinkedQueue<>();
    private final AtomicInteger backlog = new AtomicInteger();
    private final AtomicBoolean roundQueued = new AtomicBoolean();
    private final Runnable roundTask = this::round;

    Turns(ScheduledExecutorService thread, LongSupplier clock) {
        this.thread = thread;
        this.clock = clock;
    }

    @Override
    public void execute(Runnable task) {
        backlog.incrementAndGet();
        waiting.add(task);
        startIfIdle();
    }

    /** How many tasks have yet to start. */
    int backlog() {
        return backlog.get();
    }

    private void startIfIdle() {
        if (!waiting.isEmpty() && roundQueued.compareAndSet(false, true)) {
            thread.execute(roundTask);
        }
    }

    private void round() {
        long start = clock.getAsLong();
        boolean spent = false;
        try {
            while (!spent && !waiting.isEmpty()) {
                backlog.decrementAndGet();
                waiting.remove().run();
                spent = clock.getAsLong() - start >= ROUND_NANOS;
            }
        } finally {
            if (spent) {
                // What a task schedules runs after the loop's next select, and what it executes before.
                var unused = thread.schedule(roundTask, 0, TimeUnit.NANOSECONDS);
            } else {
                roundQueued.set(false);
                startIfIdle();
            }
        }
    }
}
