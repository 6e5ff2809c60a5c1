package dev.orca.faults.campaign;

import java.io.IOException;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** Runs one job on several threads. The first failure or an interrupt ends them all, and waits for their clean-up. */
final class Jobs {
    interface Job {
        void run() throws IOException, InterruptedException;
    }

    private Jobs() {}

    @SuppressWarnings("FutureReturnValueIgnored") // The completion service hands each future back.
    static void run(int count, Job job) throws IOException, InterruptedException {
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            CompletionService<Boolean> ended = new ExecutorCompletionService<>(threads);
            for (int started = 0; started < count; started++) {
                ended.submit(() -> {
                    job.run();
                    return true;
                });
            }
            for (int left = count; left > 0; left--) {
                ended.take().get();
            }
        } catch (ExecutionException e) {
            rethrow(e);
        } finally {
            threads.shutdownNow();
            threads.awaitTermination(1, TimeUnit.DAYS);
        }
    }

    private static void rethrow(ExecutionException failure) throws IOException, InterruptedException {
        Throwable cause = failure.getCause();
        if (cause instanceof IOException io) {
            throw io;
        }
        if (cause instanceof InterruptedException interrupted) {
            throw interrupted;
        }
        throw cause instanceof RuntimeException unchecked ? unchecked : new IllegalStateException(cause);
    }
}
