package dev.orca.server.engine;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;

/** Starts a replica's threads. No job waits for another between its rounds, so a simulator can run them all in turn. */
public final class Threads {
    private Threads() {}

    public static void once(String name, Runnable work) {
        new DefaultThreadFactory(name, true).newThread(work).start();
    }

    public static Worker repeat(String name, long firstRestNanos, Worker.Round round) {
        Repeater worker = new Repeater(name, firstRestNanos, round);
        worker.thread.start();
        return worker;
    }

    private static final class Repeater implements Worker {
        private final Thread thread;
        private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
        /** A lock that a round waits for can use up the thread's own permit. */
        private volatile boolean woken;

        private volatile boolean stopping;

        Repeater(String name, long firstRestNanos, Round round) {
            thread = new DefaultThreadFactory(name, true).newThread(() -> run(firstRestNanos, round));
        }

        private void run(long firstRestNanos, Round round) {
            try {
                long rest = firstRestNanos;
                while (rest != DONE && rest(rest)) {
                    rest = round.run();
                }
            } finally {
                ended.complete(true);
            }
        }

        /** Returns whether to go on. */
        private boolean rest(long nanos) {
            long start = Clock.now();
            for (long left = nanos; left > 0 && !woken && !stopping; left = nanos - (Clock.now() - start)) {
                if (nanos == UNTIL_WOKEN) {
                    LockSupport.park(this);
                } else {
                    LockSupport.parkNanos(this, left);
                }
            }
            woken = false;
            return !stopping;
        }

        @Override
        public void wake() {
            woken = true;
            LockSupport.unpark(thread);
        }

        @Override
        public void stop() {
            stopping = true;
            LockSupport.unpark(thread);
            ended.join();
        }

        @Override
        public void abandon() {
            stopping = true;
            thread.interrupt();
        }
    }
}
