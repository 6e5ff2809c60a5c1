package dev.orca.bench.load;

import dev.orca.bench.store.Store;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Sends operations on a schedule, whether or not earlier ones were answered. Each is timed from when it was due,
 * so a stall shows in every operation that it delays: there is no coordinated omission.
 */
public final class FixedRate {
    /** Over all connections. Past it, operations wait in the driver, and their wait counts. */
    static final int MAX_IN_FLIGHT = 1000;

    private static final int MAX_BYTES_IN_FLIGHT = 100_000_000;

    private FixedRate() {}

    /**
     * Returns when all that was due within {@code length} is answered. A system that cannot keep up gets twice that
     * time; what is then still unsent counts with its wait so far.
     */
    public static void run(List<Store> clients, int perSecond, Duration length, OperationSource source, Tally tally)
            throws InterruptedException {
        int window = (int) Math.max(1, Math.min(MAX_IN_FLIGHT, MAX_BYTES_IN_FLIGHT / source.mostBytes()));
        Semaphore room = new Semaphore(window);
        double gapNanos = 1e9 / perSecond;
        long count = Math.max(1, Math.round(length.toNanos() / gapNanos));
        long start = System.nanoTime();
        long giveUp = start + 2 * length.toNanos();
        for (long i = 0; i < count; i++) {
            long due = start + (long) (i * gapNanos);
            parkUntil(due);
            long left = giveUp - System.nanoTime();
            if (left > 0 && room.tryAcquire(left, TimeUnit.NANOSECONDS)) {
                Store client = clients.get((int) (i % clients.size()));
                new Flight(client, source.get(), due, tally, room::release).send();
            } else {
                tally.neverSent(System.nanoTime() - due);
            }
        }
        parkUntil(start + length.toNanos());
        if (!room.tryAcquire(window, ClosedLoop.PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
            tally.failed(ClosedLoop.NO_REPLY, window - room.availablePermits());
        }
    }

    private static void parkUntil(long nanoTime) throws InterruptedException {
        for (long left = nanoTime - System.nanoTime(); left > 0; left = nanoTime - System.nanoTime()) {
            LockSupport.parkNanos(left);
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
        }
    }
}
