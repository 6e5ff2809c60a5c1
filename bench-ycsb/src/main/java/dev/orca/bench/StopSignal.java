package dev.orca.bench;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Turns Ctrl-C and SIGTERM into an interrupt of the thread that made it, and gives that thread time to clean up. */
final class StopSignal {
    private static final long PATIENCE_MINUTES = 5;

    private final Thread worker = Thread.currentThread();
    private final CountDownLatch released = new CountDownLatch(1);

    StopSignal() {
        Runtime.getRuntime().addShutdownHook(new Thread(this::stopWorker, "bench-stop"));
    }

    /** The worker has nothing left to clean up. */
    void release() {
        released.countDown();
    }

    private void stopWorker() {
        if (released.getCount() > 0) {
            worker.interrupt();
            try {
                if (!released.await(PATIENCE_MINUTES, TimeUnit.MINUTES)) {
                    System.err.println("orca bench: gave up cleaning up");
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
