package dev.orca.bench.load;

import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import org.HdrHistogram.AtomicHistogram;
import org.HdrHistogram.Histogram;

/** Counts and times the operations of one run. Any thread may add to it. Latencies are in microseconds. */
public final class Tally {
    private static final long MAX_MICROS = TimeUnit.HOURS.toMicros(1);
    private static final int DIGITS = 3;

    private final Histogram reads = new AtomicHistogram(MAX_MICROS, DIGITS);
    private final Histogram writes = new AtomicHistogram(MAX_MICROS, DIGITS);
    private final Histogram unsent = new AtomicHistogram(MAX_MICROS, DIGITS);
    private final Map<String, Long> errors = new ConcurrentHashMap<>();
    private final LongAdder completed = new LongAdder();
    private final LongAdder missed = new LongAdder();

    void completed(Operation operation, long latencyNanos) {
        completed.increment();
        (operation.value() == null ? reads : writes).recordValue(micros(latencyNanos));
    }

    /** An operation that was due but never sent counts toward latency alone. */
    void neverSent(long waitNanos) {
        unsent.recordValue(micros(waitNanos));
    }

    void missedInsert() {
        missed.increment();
    }

    void failed(String cause, long count) {
        errors.merge(cause, count, Long::sum);
    }

    /** Operations that have succeeded so far. */
    public long operations() {
        return completed.sum();
    }

    /** Operations that did not find a record whose insert had been acknowledged to some client. */
    public long missedInserts() {
        return missed.sum();
    }

    /** Failed operations, by cause. */
    public Map<String, Long> errors() {
        return new TreeMap<>(errors);
    }

    public Histogram readLatency() {
        return reads;
    }

    public Histogram writeLatency() {
        return writes;
    }

    public Histogram latency() {
        Histogram all = new Histogram(MAX_MICROS, DIGITS);
        all.add(reads);
        all.add(writes);
        all.add(unsent);
        return all;
    }

    private static long micros(long nanos) {
        return Math.min(nanos / 1000, MAX_MICROS);
    }
}
