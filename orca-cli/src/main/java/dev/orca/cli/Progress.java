package dev.orca.cli;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.function.Supplier;

/** Says how long work is going, at most every two seconds, and nothing about short work. */
final class Progress {
    private static final long INTERVAL_NANOS = Duration.ofSeconds(2).toNanos();

    private final PrintWriter err;
    private long saidAt = System.nanoTime();

    Progress(PrintWriter err) {
        this.err = err;
    }

    void report(Supplier<String> line) {
        if (System.nanoTime() - saidAt > INTERVAL_NANOS) {
            saidAt = System.nanoTime();
            err.println(line.get() + " ...");
        }
    }
}
