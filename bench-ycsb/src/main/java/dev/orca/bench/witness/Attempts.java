package dev.orca.bench.witness;

import dev.orca.bench.store.Store;
import dev.orca.bench.store.ZooKeeperStore;
import dev.orca.bench.system.Wait;
import dev.orca.ensemble.Server;
import java.io.IOException;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/**
 * Tries to write through a server, each time in a new session and beside the earlier attempts. ZooKeeper's client waits a
 * random time of up to two seconds before it reconnects, which would hide what the servers do.
 */
final class Attempts implements AutoCloseable {
    private static final long APART_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    private final Server server;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final CompletableFuture<Long> succeededAt = new CompletableFuture<>();
    private boolean wasServing;
    private long lastAttemptAt;

    Attempts(Server server) {
        this.server = server;
    }

    /** Returns the {@link System#nanoTime} at which a write had first been read back. */
    long awaitSuccess() throws IOException, InterruptedException {
        Wait.until("writes to resume", Sites.PATIENCE, () -> {
            attemptIfDue();
            return succeededAt.isDone();
        });
        return succeededAt.join();
    }

    private void attemptIfDue() {
        boolean serving = server.role().isServing();
        if (serving && (!wasServing || System.nanoTime() - lastAttemptAt > APART_NANOS)) {
            lastAttemptAt = System.nanoTime();
            threads.execute(this::attempt);
        }
        wasServing = serving;
    }

    private void attempt() {
        String key = "resumed-" + UUID.randomUUID();
        try (Store client = ZooKeeperStore.connect(server.address(), "", Sites.PATIENCE)) {
            if (Store.await(reply -> client.insert(key, new byte[1], reply))
                            .status()
                            .isOk()
                    && Store.await(reply -> client.read(key, reply)).status().isOk()) {
                succeededAt.complete(System.nanoTime());
            }
        } catch (IOException noSession) {
            // A later attempt may get one.
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
