package dev.orca.bench.stress;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.SynchronizedHistogram;
import org.apache.zookeeper.KeeperException.Code;

/**
 * One request over and over, one at a time, on a schedule. Its latency counts from when it was due, so a stall counts for
 * every request that it held up.
 */
final class SteadyCalls {
    private static final int DIGITS = 3;

    private final Caller caller;
    private final Ask ask;
    private final long periodNanos;
    private final Histogram micros = new SynchronizedHistogram(DIGITS);
    private final AtomicLong failures = new AtomicLong();
    private final CompletableFuture<Boolean> done = new CompletableFuture<>();
    private volatile long endNanos;
    private volatile boolean ending;

    private SteadyCalls(Caller caller, Ask ask, Duration period) {
        this.caller = caller;
        this.ask = ask;
        this.periodNanos = period.toNanos();
    }

    /** With a period of zero, each is due when the last is answered. */
    static SteadyCalls start(Caller caller, Ask ask, Duration period) {
        SteadyCalls calls = new SteadyCalls(caller, ask, period);
        calls.send(System.nanoTime());
        return calls;
    }

    private void send(long dueNanos) {
        var unused = caller.attempt(ask).thenAccept(code -> answered(code, dueNanos));
    }

    private void answered(Code code, long dueNanos) {
        long now = System.nanoTime();
        if (code == Code.OK) {
            micros.recordValue(NANOSECONDS.toMicros(Math.max(0, now - dueNanos)));
        } else {
            failures.incrementAndGet();
        }
        long next = periodNanos == 0 ? now : dueNanos + periodNanos;
        if (code == Code.SESSIONEXPIRED || (ending && next - endNanos > 0)) {
            done.complete(true);
        } else if (next - now <= 0) {
            send(next);
        } else {
            CompletableFuture.delayedExecutor(next - now, NANOSECONDS, Runnable::run)
                    .execute(() -> send(next));
        }
    }

    long answered() {
        return micros.getTotalCount();
    }

    long failures() {
        return failures.get();
    }

    /** Waits for all that are due by now, and returns every latency in microseconds. */
    Histogram stop() throws IOException, InterruptedException {
        endNanos = System.nanoTime();
        ending = true;
        Crowd.await(done);
        return micros;
    }
}
