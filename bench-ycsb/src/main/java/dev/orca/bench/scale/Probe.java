package dev.orca.bench.scale;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.zookeeper.ZooKeeper;
import org.jspecify.annotations.Nullable;

/** Watches a leader from outside during one case: how long it keeps a cheap read waiting, and how many threads it has. */
final class Probe implements AutoCloseable {
    private static final long PERIOD_MS = 20;

    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final Map<Long, Integer> mostThreads = new ConcurrentHashMap<>();
    private final AtomicLong longestNanos = new AtomicLong();

    /** Of the read that is under way, or null. */
    private volatile @Nullable Long askedAt;

    private volatile @Nullable ZooKeeper client;

    /** Any of these may turn out to lead. */
    Probe(List<Long> pids) {
        var unused = timer.scheduleWithFixedDelay(
                () -> {
                    pids.forEach(pid -> mostThreads.merge(pid, Procfs.threads(pid), Math::max));
                    ask();
                },
                0,
                PERIOD_MS,
                TimeUnit.MILLISECONDS);
    }

    /** It stays the caller's. */
    void askThrough(ZooKeeper onLeader) {
        client = onLeader;
    }

    private void ask() {
        ZooKeeper current = client;
        if (current != null && askedAt == null) {
            long start = System.nanoTime();
            askedAt = start;
            current.exists(
                    "/",
                    false,
                    (code, path, context, stat) -> {
                        longestNanos.accumulateAndGet(System.nanoTime() - start, Math::max);
                        askedAt = null;
                    },
                    null);
        }
    }

    double longestStepMs() {
        Long start = askedAt;
        return Math.max(longestNanos.get(), start == null ? 0 : System.nanoTime() - start) / 1e6;
    }

    int mostThreads(long pid) {
        return Math.max(mostThreads.getOrDefault(pid, 0), Procfs.threads(pid));
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }
}
