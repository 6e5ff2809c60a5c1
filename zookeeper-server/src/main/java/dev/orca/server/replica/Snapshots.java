package dev.orca.server.replica;

import dev.orca.core.role.ServingRole;
import dev.orca.server.engine.Clock;
import dev.orca.server.engine.Engine;
import dev.orca.server.engine.Threads;
import dev.orca.server.exit.Fatal;
import dev.orca.server.storage.PendingSnapshot;
import dev.orca.server.tree.FrozenTree;
import dev.orca.tree.DamagedTreeException;
import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.apache.zookeeper.server.ServerMetrics;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes snapshots in the background. One is published only when all in it is durable and in this server's forced log:
 * the tree runs ahead of both, and a restart must not bring back a change that the ensemble has lost.
 */
public final class Snapshots {
    private static final Logger LOG = LoggerFactory.getLogger(Snapshots.class);
    private static final String THREAD = "orca-snapshot";
    private static final Duration DURABLE_WITHIN = Duration.ofSeconds(30);
    private static final long POLL_MILLIS = 100;

    private final Replica replica;
    private final Engine engine;
    private final Supplier<ServingRole> role;
    private final AtomicBoolean inBackground = new AtomicBoolean();
    /** Taken from the first byte of a snapshot until it is published or discarded. */
    private final Semaphore writing = new Semaphore(1);

    /** Whether the newest snapshot has become durable. The role's end makes it false. */
    private volatile CompletableFuture<Boolean> durable = CompletableFuture.completedFuture(false);

    Snapshots(Replica replica, Engine engine, Supplier<ServingRole> role) {
        this.replica = replica;
        this.engine = engine;
        this.role = role;
        var unused = engine.ended().thenRun(() -> durable.complete(false));
    }

    /** Returns false if one is under way. */
    boolean startInBackground() {
        boolean starts = inBackground.compareAndSet(false, true);
        if (starts) {
            replica.log().roll();
            Threads.once(THREAD, () -> {
                var unused = write().whenComplete(this::endedInBackground);
            });
        }
        return starts;
    }

    /** Takes a snapshot, and waits until it is published. */
    public File take() throws IOException {
        try {
            return write().get();
        } catch (ExecutionException e) {
            Fatal.exitIfOutOfMemory(e);
            if (e.getCause() instanceof RuntimeException unchecked) {
                throw unchecked;
            }
            throw e.getCause() instanceof IOException cause ? cause : new IOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted before the snapshot was durable");
        }
    }

    /** The tree as it is now, once all in it is durable. */
    public FrozenTree durableVersion() throws IOException {
        FrozenTree version = replica.storage().tree().freeze();
        CompletableFuture<Boolean> outcome = new CompletableFuture<>();
        engine.execute(() -> role.get().whenDurableHere(version.lastProcessedZxid, () -> outcome.complete(true)));
        long deadline = Clock.now() + DURABLE_WITHIN.toNanos();
        while (!engine.stopped() && Clock.now() - deadline < 0) {
            if (outcome.copy()
                    .completeOnTimeout(false, POLL_MILLIS, TimeUnit.MILLISECONDS)
                    .join()) {
                return version;
            }
        }
        throw new IOException("this server has lost its leader, or its disk hangs");
    }

    /** Writes the file on this thread. No thread waits for it to become durable. */
    private CompletableFuture<File> write() {
        writing.acquireUninterruptibly();
        CompletableFuture<File> published = new CompletableFuture<>();
        var unused = published.whenComplete((file, failure) -> writing.release());
        long start = Clock.now();
        try {
            // A purge may follow, and must leave the log from the floor that a start would find.
            replica.floor().save();
            PendingSnapshot snapshot = replica.storage().writeSnapshot();
            CompletableFuture<Boolean> outcome = new CompletableFuture<>();
            var unusedToo = outcome.thenAccept(
                            isDurable -> Threads.once(THREAD, () -> finish(snapshot, isDurable, start, published)))
                    .exceptionally(noThread -> {
                        published.completeExceptionally(noThread.getCause());
                        return null;
                    });
            durable = outcome;
            engine.execute(() -> role.get().whenDurableHere(snapshot.zxid(), () -> outcome.complete(true)));
            if (engine.stopped()) {
                outcome.complete(false);
            }
        } catch (IOException | RuntimeException | Error e) {
            published.completeExceptionally(e);
        }
        return published;
    }

    private static void finish(
            PendingSnapshot snapshot, boolean isDurable, long start, CompletableFuture<File> result) {
        try {
            if (!isDurable) {
                snapshot.discard();
                throw new InterruptedIOException("the server left its role before the snapshot was durable");
            }
            File file = snapshot.publish();
            ServerMetrics.getMetrics().SNAPSHOT_TIME.add((Clock.now() - start) / 1_000_000);
            result.complete(file);
        } catch (IOException | RuntimeException | Error e) {
            result.completeExceptionally(e);
        }
    }

    private void endedInBackground(@Nullable File file, @Nullable Throwable failure) {
        inBackground.set(false);
        if (failure == null) {
            LOG.info("Wrote {}", file);
        } else if (!(failure instanceof Exception e)) {
            Fatal.exit("a snapshot failed", failure);
        } else if (engine.stopped()
                || e instanceof PendingSnapshot.SupersededException
                || e instanceof DamagedTreeException) {
            LOG.info("Dropped a snapshot: {}", e.toString());
        } else {
            replica.diskFailed(e);
        }
    }
}
