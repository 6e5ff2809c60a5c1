package dev.orca.server.request;

import io.netty.util.internal.PlatformDependent;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * One budget for what waits on all connections, in either direction. A limit for each connection would not do: enough
 * clients that have stopped reading fill any heap. Any thread may call it.
 */
public final class ClientMemory {
    /** A connection. */
    interface Holder {
        /** Grows with what it holds, and with how long its client has taken nothing. Zero if it holds nothing. */
        long blame();

        /** Gives back all that it holds before it returns. */
        void evict();
    }

    /** Servers in one JVM share its heap. */
    static final ClientMemory OF_PROCESS =
            new ClientMemory(Runtime.getRuntime().maxMemory(), PlatformDependent.maxDirectMemory());

    /** Amounts below this are not worth a write to a counter that all threads share. */
    static final int GRAIN_BYTES = 32 << 10;

    /** The objects around a queued message, roughly. */
    static final int MESSAGE_OVERHEAD_BYTES = 200;

    private static final int LARGEST_WRITE_BYTES = 2 << 20;

    private static final long STANDSTILL_NANOS = 250_000_000;
    private static final long LONGEST_WAIT_NANOS = 2_000_000_000;
    private static final long POLL_NANOS = 2_000_000;

    private final long heapBytes;
    private final long largeCopiesBytes;
    private final AtomicLong used = new AtomicLong();
    /** The part of it that full sockets have been given. */
    private final AtomicLong copied = new AtomicLong();

    private final Set<Holder> holders = ConcurrentHashMap.newKeySet();
    /** How many queued replies have each shared array. All readers of a value or of a long listing get the same one. */
    private final IdentityHashMap<byte[], Integer> sharers = new IdentityHashMap<>();

    /** When a socket last took a large write, or a shared array was let go. */
    private volatile long movedAt = System.nanoTime();

    public ClientMemory(long heapBytes, long directBytes) {
        this.heapBytes = heapBytes;
        this.largeCopiesBytes = Math.min(heapBytes, directBytes) / 32;
    }

    void register(Holder holder) {
        holders.add(holder);
    }

    void forget(Holder holder) {
        holders.remove(holder);
    }

    /** A negative amount gives memory back. */
    void charge(long bytes) {
        used.addAndGet(bytes);
    }

    void chargeCopy(long bytes) {
        if (bytes < 0) {
            movedAt = System.nanoTime();
        }
        copied.addAndGet(bytes);
        charge(bytes);
    }

    /** Charges for those that nobody held. Returns the length of them all. */
    long share(List<byte[]> arrays) {
        long bytes = 0;
        synchronized (sharers) {
            for (byte[] array : arrays) {
                bytes += array.length;
                if (sharers.merge(array, 1, Integer::sum) == 1) {
                    charge(array.length);
                }
            }
        }
        return bytes;
    }

    long unshare(List<byte[]> arrays) {
        long bytes = 0;
        synchronized (sharers) {
            for (byte[] array : arrays) {
                bytes += array.length;
                if (sharers.computeIfPresent(array, (same, count) -> count == 1 ? null : count - 1) == null) {
                    charge(-array.length);
                    movedAt = System.nanoTime();
                }
            }
        }
        return bytes;
    }

    public long usedBytes() {
        return used.get();
    }

    /** What a socket is given is a copy, which stays in direct memory until the client takes it. */
    int largestWriteBytes() {
        return copied.get() > largeCopiesBytes ? GRAIN_BYTES : LARGEST_WRITE_BYTES;
    }

    /** Whether a client must take its replies before it gets more. */
    boolean tight() {
        return usedBytes() > heapBytes / 4;
    }

    /** Making a reply can take twice its size. */
    long largestReplyBytes() {
        return Math.min(heapBytes / 4, Integer.MAX_VALUE / 2);
    }

    /**
     * Keeps a worker from making replies faster than clients take them, which would end in evictions. It does not wait
     * for clients that take nothing: those should be evicted.
     */
    void awaitRoom() {
        long start = System.nanoTime();
        for (long now = start;
                tight() && now - movedAt < STANDSTILL_NANOS && now - start < LONGEST_WAIT_NANOS;
                now = System.nanoTime()) {
            LockSupport.parkNanos(POLL_NANOS);
        }
    }

    /** Evicts until the budget holds. The caller must hold no connection's monitor. */
    void enforce() {
        if (overdrawn()) {
            synchronized (this) {
                boolean found = true;
                while (found && overdrawn()) {
                    found = evictWorst();
                }
            }
        }
    }

    private boolean overdrawn() {
        return usedBytes() > heapBytes / 3;
    }

    private boolean evictWorst() {
        Holder worst = null;
        long highest = 0;
        for (Holder holder : holders) {
            long blame = holder.blame();
            if (blame > highest) {
                highest = blame;
                worst = holder;
            }
        }
        if (worst != null) {
            worst.evict();
        }
        return worst != null;
    }
}
