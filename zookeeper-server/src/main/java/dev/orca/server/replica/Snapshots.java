package dev.orca.server.replica;

import dev.orca.core.role.Role;
import dev.orca.server.engine.Clock;
import dev.orca.server.engine.Engine;
import dev.orca.server.storage.PendingSnapshot;
import dev.orca.tree.DamagedTreeException;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.apache.zookeeper.server.ServerMetrics;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes snapshots in the background. One is published only when all in it is durable and in this server's forced log:
 * the tree runs ahead of both, and a restart must not bring back a change that the ensemble has lost.
 */
public final class Snapshots {
    private static final Logger LOG = LoggerFactory.getLogger(Snapshots.class);

    private final Replica replica;
    private final Engine engine;
    private final Supplier<Role> role;
    private final ThreadFactory threads = new DefaultThreadFactory("orca-snapshot", true);
    private final AtomicBoolean inBackground = new AtomicBoolean();
    private final ReentrantLock writing = new ReentrantLock();

    Snapshots(Replica replica, Engine engine, Supplier<Role> role) {
        this.replica = replica;
        this.engine = engine;
        this.role = role;
    }

    /** Unless one is under way. */
    void startInBackground() {
        if (inBackground.compareAndSet(false, true)) {
            replica.log().roll();
            threads.newThread(this::takeInBackground).start();
        }
    }

    /** Takes a snapshot on this thread, and waits until it is published. */
    public File take() throws IOException {
        writing.lock();
        try {
            long start = Clock.now();
            File file = publishOnceDurable(replica.storage().writeSnapshot());
            ServerMetrics.getMetrics().SNAPSHOT_TIME.add((Clock.now() - start) / 1_000_000);
            return file;
        } finally {
            writing.unlock();
        }
    }

    private File publishOnceDurable(PendingSnapshot snapshot) throws IOException {
        CountDownLatch durable = new CountDownLatch(1);
        engine.execute(() -> role.get().whenDurableHere(snapshot.zxid(), durable::countDown));
        try {
            while (!engine.stopped()) {
                if (durable.await(100, TimeUnit.MILLISECONDS)) {
                    return snapshot.publish();
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        snapshot.discard();
        throw new InterruptedIOException("the server left its role before the snapshot was durable");
    }

    private void takeInBackground() {
        try {
            LOG.info("Wrote {}", take());
        } catch (IOException | RuntimeException e) {
            if (engine.stopped()
                    || e instanceof PendingSnapshot.SupersededException
                    || e instanceof DamagedTreeException) {
                LOG.info("Dropped a snapshot: {}", e.toString());
            } else {
                replica.diskFailed(e);
            }
        } finally {
            inBackground.set(false);
        }
    }
}
