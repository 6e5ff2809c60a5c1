package dev.orca.client;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.apache.zookeeper.ClientCnxn;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.ZooKeeper;

/**
 * Makes many plain writes durable at the price of one wait. Take it before the writes, and await it after them:
 *
 * <pre>{@code
 * Barrier barrier = orca.newBarrier();
 * zooKeeper.setData("/a", a, -1);
 * zooKeeper.setData("/b", b, -1);
 * barrier.await();
 * }</pre>
 *
 * <p>It covers every write that was sent on the handle after the barrier was taken and acknowledged before it was
 * awaited, by any thread and through any library. A bare {@code sync} would not do: it succeeds on a new connection,
 * to an ensemble that may have lost those writes. So a barrier fails if the connection was lost since it was taken.
 *
 * <p>It may be awaited again after more writes. Once it has failed, it always fails. Safe for any thread.
 */
public final class Barrier {
    private final ZooKeeper zooKeeper;
    private final ConnectionWatch connection;
    private final long lossesAtStart;
    private volatile boolean failed;

    Barrier(ZooKeeper zooKeeper, ConnectionWatch connection) {
        this.zooKeeper = zooKeeper;
        this.connection = connection;
        this.lossesAtStart = connection.losses();
    }

    /**
     * Returns once the covered writes are durable. It waits for the handle's earlier events to be delivered.
     *
     * @throws WritesInDoubtException if some may have been lost
     * @throws IllegalStateException inside a watcher or callback, where it would wait for itself
     */
    public void await() throws WritesInDoubtException, InterruptedException {
        if (Thread.currentThread().getClass().getEnclosingClass() == ClientCnxn.class) {
            throw new IllegalStateException("await() would block ZooKeeper's event thread: use awaitAsync()");
        }
        try {
            awaitAsync().get();
        } catch (ExecutionException e) {
            if (e.getCause() instanceof WritesInDoubtException) {
                WritesInDoubtException doubt = (WritesInDoubtException) e.getCause();
                doubt.fillInStackTrace();
                throw doubt;
            }
            throw new IllegalStateException(e);
        }
    }

    /**
     * Does what {@link #await} does, without blocking.
     *
     * @return completes on the handle's event thread, with a {@link WritesInDoubtException} if need be
     */
    public CompletableFuture<Void> awaitAsync() {
        CompletableFuture<Void> durable = new CompletableFuture<>();
        // Only in a callback have all earlier connection events been delivered, so never use the blocking sync here.
        zooKeeper.sync("/", (code, path, context) -> settle(Code.get(code), durable), null);
        return durable;
    }

    private void settle(Code code, CompletableFuture<Void> durable) {
        WritesInDoubtException doubt;
        if (code != Code.OK) {
            doubt = new WritesInDoubtException("sync failed with " + code, KeeperException.create(code));
        } else if (connection.losses() != lossesAtStart) {
            doubt = new WritesInDoubtException("the connection was lost since the barrier was taken", null);
        } else if (connection.isRemoved()) {
            doubt = new WritesInDoubtException("the OrcaClient is closed, or its watch was removed", null);
        } else if (failed) {
            doubt = new WritesInDoubtException("the barrier has failed before", null);
        } else {
            durable.complete(null);
            return;
        }
        failed = true;
        durable.completeExceptionally(doubt);
    }
}
