package dev.orca.ensemble;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Waits for conditions in other processes. */
final class Waiting {
    private static final Duration POLL_INTERVAL = Duration.ofMillis(40);

    private Waiting() {}

    static <T> T forValue(Duration timeout, Supplier<Optional<T>> probe, Supplier<String> complaint) {
        long startNanos = System.nanoTime();
        while (true) {
            Optional<T> value = probe.get();
            if (value.isPresent()) {
                return value.get();
            }
            if (System.nanoTime() - startNanos > timeout.toNanos()) {
                throw new EnsembleException("after " + timeout.toMillis() / 1000.0 + " s, " + complaint.get());
            }
            sleep(POLL_INTERVAL);
        }
    }

    static void until(Duration timeout, BooleanSupplier condition, Supplier<String> complaint) {
        forValue(timeout, () -> condition.getAsBoolean() ? Optional.of(true) : Optional.empty(), complaint);
    }

    static void sleep(Duration duration) {
        try {
            TimeUnit.NANOSECONDS.sleep(duration.toNanos());
        } catch (InterruptedException e) {
            throw EnsembleException.interrupted(e);
        }
    }

    /** For a process that is sure to end. Cleaning up must go on in an interrupted thread, so this does too. */
    static void forExit(Process process) {
        forExit(process, Duration.ofDays(1));
    }

    /** Returns whether it ended in time. */
    static boolean forExit(Process process, Duration timeout) {
        long deadlineNanos = System.nanoTime() + timeout.toNanos();
        boolean interrupted = false;
        try {
            while (true) {
                try {
                    return process.waitFor(deadlineNanos - System.nanoTime(), TimeUnit.NANOSECONDS);
                } catch (InterruptedException e) {
                    interrupted = true;
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
