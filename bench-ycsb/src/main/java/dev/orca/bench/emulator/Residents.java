package dev.orca.bench.emulator;

import java.time.Duration;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;

/** The sessions that live on one emulated observer. Whoever drives that observer owns this, and any thread may read the counts. */
final class Residents {
    static final int TIMEOUT_MS = 30_000;

    /** ZooKeeper's client pings an idle session three times within its timeout. */
    private static final long PING_NANOS = Duration.ofMillis(TIMEOUT_MS / 3).toNanos();

    private static final int NUMBER_BITS = 24;

    /** A server's own sessions have its id here. */
    private static final long NO_SERVER = 0x40L << 56;

    private final long first;
    private final BitSet live = new BitSet();
    private final AtomicInteger opened = new AtomicInteger();
    private volatile int liveCount;
    private int nextToPing;
    private double pingsDue;
    private long pingedAt = System.nanoTime();
    private boolean vanishing;
    private boolean vanished;

    Residents(long observer) {
        first = NO_SERVER | (observer << NUMBER_BITS);
    }

    long next() {
        return first + opened();
    }

    void nextIsOpen() {
        vanishing = false;
        vanished = false;
        live.set(opened());
        liveCount = live.cardinality();
        opened.incrementAndGet();
    }

    int opened() {
        return opened.get();
    }

    int liveCount() {
        return liveCount;
    }

    long[] live() {
        return live.stream().mapToLong(number -> first + number).toArray();
    }

    /** Any observer's. */
    void ended(long session) {
        if ((session >>> NUMBER_BITS) == (first >>> NUMBER_BITS)) {
            live.clear((int) (session - first));
            liveCount = live.cardinality();
        }
    }

    void keepOnly(Set<Long> sessions) {
        LongStream.of(live()).filter(session -> !sessions.contains(session)).forEach(this::ended);
    }

    /** The last renewal asks for no more time, so that all expire in one tick and nobody waits out the timeout. */
    void vanish() {
        vanishing = true;
    }

    Map<Long, Integer> takeRenewals() {
        Map<Long, Integer> heard = new HashMap<>();
        long now = System.nanoTime();
        if (!vanishing) {
            pingsDue = Math.min(liveCount, pingsDue + (double) liveCount * (now - pingedAt) / PING_NANOS);
            for (; pingsDue >= 1; pingsDue--) {
                int later = live.nextSetBit(nextToPing + 1);
                nextToPing = later < 0 ? live.nextSetBit(0) : later;
                heard.put(first + nextToPing, TIMEOUT_MS);
            }
        } else if (!vanished) {
            vanished = true;
            LongStream.of(live()).forEach(session -> heard.put(session, 1));
        }
        pingedAt = now;
        return heard;
    }
}
