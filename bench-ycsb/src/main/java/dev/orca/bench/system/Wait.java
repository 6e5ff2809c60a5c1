package dev.orca.bench.system;

import java.io.IOException;
import java.time.Duration;

/** Polls for a condition. */
public final class Wait {
    private static final long POLL_MS = 20;

    /** Throws to give up early. */
    @FunctionalInterface
    public interface Condition {
        boolean holds() throws IOException, InterruptedException;
    }

    private Wait() {}

    public static void until(String what, Duration patience, Condition condition)
            throws IOException, InterruptedException {
        long start = System.nanoTime();
        while (!condition.holds()) {
            if (System.nanoTime() - start > patience.toNanos()) {
                throw new IOException("waited " + patience.toSeconds() + " s for " + what);
            }
            Thread.sleep(POLL_MS);
        }
    }
}
