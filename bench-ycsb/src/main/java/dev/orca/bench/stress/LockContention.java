package dev.orca.bench.stress;

import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.framework.recipes.locks.InterProcessMutex;
import org.apache.curator.retry.RetryNTimes;

/** Curator's own mutex, on ZooKeeper's own client. */
final class LockContention {
    private static final int CONTENDERS = 20;

    private final Stage stage;
    private final String path;
    private final AtomicBoolean held = new AtomicBoolean();

    private LockContention(Stage stage, String path) {
        this.stage = stage;
        this.path = path;
    }

    static Outcome play(Stage stage) throws IOException, InterruptedException {
        return stage.observe(stage.leader, new LockContention(stage, stage.znode("lock", 0))::run);
    }

    private String run() throws IOException, InterruptedException {
        ExecutorService threads = Executors.newFixedThreadPool(CONTENDERS);
        try {
            List<Callable<Long>> contenders = Collections.nCopies(CONTENDERS, this::contend);
            long taken = 0;
            for (Future<Long> turns : threads.invokeAll(contenders)) {
                taken += turns.get();
            }
            return "taken " + taken + " times";
        } catch (ExecutionException e) {
            throw new IOException("a contender failed: " + e.getCause(), e);
        } finally {
            threads.shutdownNow();
        }
    }

    private long contend() throws Exception {
        try (CuratorFramework client =
                CuratorFrameworkFactory.newClient(stage.ensemble.connectString(), new RetryNTimes(3, 100))) {
            client.start();
            InterProcessMutex lock = new InterProcessMutex(client, path);
            long turns = 0;
            long end = System.nanoTime() + stage.length().toNanos();
            do {
                if (!lock.acquire(Crowd.PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
                    throw new IOException("the lock is stuck");
                }
                if (held.getAndSet(true)) {
                    throw new IOException("the lock has two holders");
                }
                // Some work under the lock, in which a second holder would show.
                client.checkExists().forPath(path);
                held.set(false);
                lock.release();
                turns++;
            } while (System.nanoTime() - end < 0);
            return turns;
        }
    }
}
