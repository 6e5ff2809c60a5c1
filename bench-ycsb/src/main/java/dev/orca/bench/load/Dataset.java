package dev.orca.bench.load;

import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import site.ycsb.Utils;
import site.ycsb.generator.AcknowledgedCounterGenerator;

/** The records in one system, which all workloads on it share. Safe for any thread. */
public final class Dataset {
    private static final int DISTINCT_VALUES = 1 << 16;

    private final int records;
    private final int valueBytes;
    private final byte[] noise;
    private final AcknowledgedCounterGenerator inserts;
    private final AtomicLong keysIssued;

    public Dataset(int records, int valueBytes) {
        this.records = records;
        this.valueBytes = valueBytes;
        this.noise = new byte[valueBytes + DISTINCT_VALUES];
        new Random(1).nextBytes(noise);
        this.inserts = new AcknowledgedCounterGenerator(records);
        this.keysIssued = new AtomicLong(records);
    }

    /** An endless supply of the workload's operations on these records. */
    public OperationSource operations(Workload workload, boolean readFirst) {
        return OperationSource.of(workload, this, readFirst);
    }

    /** How many records the load phase inserts. */
    int records() {
        return records;
    }

    int valueBytes() {
        return valueBytes;
    }

    /** YCSB's name for a record. */
    static String key(long number) {
        return "user" + Utils.hash(number);
    }

    /** A slice of ready-made random bytes: YCSB's own values cost CPU that the servers would miss. */
    byte[] value() {
        int from = ThreadLocalRandom.current().nextInt(DISTINCT_VALUES);
        return Arrays.copyOfRange(noise, from, from + valueBytes);
    }

    /** Knows up to which number every insert has been answered. */
    AcknowledgedCounterGenerator inserts() {
        return inserts;
    }

    long newKeyNumber() {
        return keysIssued.getAndIncrement();
    }

    /** Every record's number is below this. */
    long keysIssued() {
        return keysIssued.get();
    }
}
