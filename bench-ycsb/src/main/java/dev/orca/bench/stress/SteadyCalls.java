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
 * One request over and over, on a schedule that does not wait for answers. Its latency counts from when it was due, so a
 * stall counts for every request that it held up.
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
        CompletableFuture<Code> answer = caller.attempt(ask).thenApply(code -> record(code, dueNanos));
        if (periodNanos == 0) {
            var unused = answer.thenRun(() -> sendUnlessEnded(System.nanoTime(), answer));
        } else {
            long next = dueNanos + periodNanos;
            CompletableFuture.delayedExecutor(next - System.nanoTime(), NANOSECONDS, Runnable::run)
                    .execute(() -> sendUnlessEnded(next, answer));
        }
    }

    /** A session's answers come in order, so the last one ends them all. */
    private void sendUnlessEnded(long dueNanos, CompletableFuture<Code> previous) {
        if (previous.getNow(Code.OK) == Code.SESSIONEXPIRED || (ending && dueNanos - endNanos > 0)) {
            var unused = previous.thenRun(() -> done.complete(true));
        } else {
            send(dueNanos);
        }
    }

    private Code record(Code code, long dueNanos) {
        if (code == Code.OK) {
            micros.recordValue(NANOSECONDS.toMicros(Math.max(0, System.nanoTime() - dueNanos)));
        } else {
            failures.incrementAndGet();
        }
        return code;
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
