package dev.orca.server.engine;

import dev.orca.server.storage.PendingSnapshot;
import dev.orca.server.storage.log.LogWriter;
import dev.orca.tree.DamagedTreeException;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.zookeeper.server.ServerMetrics;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes snapshots in the background. One is published only when all in it is durable and in this server's forced log:
 * the tree runs ahead of both, and a restart must not bring back a change that the ensemble has lost.
 */
public final class Snapshots {
    private static final Logger LOG = LoggerFactory.getLogger(Snapshots.class);

    private final Term term;

    private final ThreadFactory threads = new DefaultThreadFactory("orca-snapshot", true);
    private final AtomicBoolean inBackground = new AtomicBoolean();
    private final ReentrantLock writing = new ReentrantLock();

    Snapshots(Term term) {
        this.term = term;
    }

    /** Call it in a burst. */
    void startIfDue() {
        LogWriter log = term.replica().storage().log();
        if (log.snapshotDue() && inBackground.compareAndSet(false, true)) {
            log.roll();
            threads.newThread(this::takeInBackground).start();
        }
    }

    /** Takes a snapshot on this thread, and waits until it is published. */
    public File take() throws IOException {
        writing.lock();
        try {
            long start = Clock.now();
            PendingSnapshot snapshot = term.replica().storage().writeSnapshot();
            File file = publishOnceDurable(snapshot);
            ServerMetrics.getMetrics().SNAPSHOT_TIME.add((Clock.now() - start) / 1_000_000);
            return file;
        } finally {
            writing.unlock();
        }
    }

    private File publishOnceDurable(PendingSnapshot snapshot) throws IOException {
        try {
            if (term.awaitDurableHere(snapshot.zxid())) {
                return snapshot.publish();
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
            if (term.engine().stopped()
                    || e instanceof PendingSnapshot.SupersededException
                    || e instanceof DamagedTreeException) {
                LOG.info("Dropped a snapshot: {}", e.toString());
            } else {
                term.replica().diskFailed(e);
            }
        } finally {
            inBackground.set(false);
        }
    }
}
