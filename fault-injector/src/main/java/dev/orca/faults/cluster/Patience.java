package dev.orca.faults.cluster;

import java.time.Duration;

/** Waits for a condition, for a limited time. Running out of time is an observation here, not an error. */
record Patience(Duration limit) {
    private static final int POLL_MILLIS = 30;

    interface Condition {
        boolean holds() throws InterruptedException;
    }

    boolean until(Condition condition) throws InterruptedException {
        return until(condition, POLL_MILLIS);
    }

    boolean until(Condition condition, int pollMillis) throws InterruptedException {
        long startNanos = System.nanoTime();
        while (!condition.holds()) {
            if (System.nanoTime() - startNanos > limit.toNanos()) {
                return false;
            }
            Thread.sleep(pollMillis);
        }
        return true;
    }
}
