package dev.orca.bench.emulator;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.Recorder;

/** The one znode that is written, with values that say whether they arrived whole, in order and in time. Safe for any thread. */
public final class Register {
    public static final String PATH = "/scale";
    public static final int VALUE_BYTES = 100;

    private static final int HEAD_BYTES = 2 * Long.BYTES;
    private static final int DIGITS = 2;

    private final AtomicLong written = new AtomicLong();

    /** No read that starts now may show less. */
    private final AtomicLong promised = new AtomicLong();

    private final AtomicLong wrong = new AtomicLong();
    private final Recorder deliveries = new Recorder(DIGITS);
    private final Recorder reads = new Recorder(DIGITS);

    public byte[] nextValue() {
        long number = written.incrementAndGet();
        byte[] value = new byte[VALUE_BYTES];
        Arrays.fill(value, (byte) number);
        return ByteBuffer.wrap(value).putLong(number).putLong(System.nanoTime()).array();
    }

    /** The number of the newest value, counting from one. */
    public long written() {
        return written.get();
    }

    /** For a mode whose reads show every write that was acknowledged. */
    public void acknowledged(long number) {
        promised.accumulateAndGet(number, Math::max);
    }

    /** Checks a value that an observer applies after another, and returns its number. */
    long arrived(ByteBuffer value, long previous) {
        long number = numberOf(value);
        deliveries.recordValue(Math.max(0, System.nanoTime() - value.getLong(Long.BYTES)));
        boolean sound = number > previous && value.limit() == VALUE_BYTES;
        for (int at = HEAD_BYTES; sound && at < VALUE_BYTES; at++) {
            sound = value.get(at) == (byte) number;
        }
        if (!sound) {
            wrong.incrementAndGet();
        }
        return number;
    }

    static long numberOf(ByteBuffer value) {
        return value.limit() < HEAD_BYTES ? 0 : value.getLong(0);
    }

    long promised() {
        return promised.get();
    }

    void read(long shown, long promisedAtStart, long startNanos) {
        reads.recordValue(System.nanoTime() - startNanos);
        if (shown < promisedAtStart) {
            wrong.incrementAndGet();
        }
        acknowledged(shown);
    }

    public long wrongValues() {
        return wrong.get();
    }

    /** In nanoseconds, since the last call. */
    public Histogram takeDeliveries() {
        return deliveries.getIntervalHistogram();
    }

    /** In nanoseconds, since the last call. */
    public Histogram takeReads() {
        return reads.getIntervalHistogram();
    }
}
