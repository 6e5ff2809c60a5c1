package dev.orca.server.admin;

import dev.orca.server.engine.Threads;
import dev.orca.server.storage.snapshot.SnapshotFile;
import dev.orca.server.tree.FrozenTree;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.zookeeper.server.ZooKeeperServer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One connection's backup or restore. A backup comes from memory, so it needs no room on the server's disk. */
final class Transfers {
    private static final Logger LOG = LoggerFactory.getLogger(Transfers.class);

    /** Each backup keeps a version of the tree alive, and each transfer a thread. */
    private static final int MAX_AT_ONCE = 4;

    private static final Semaphore SLOTS = new Semaphore(MAX_AT_ONCE);
    private static final long OUTCOME_KEPT_MINUTES = 30;

    /** A restore ends its own connection and may change every ACL, so its random id is all that it takes to ask. */
    private static final Map<String, CompletableFuture<Long>> OUTCOMES = new ConcurrentHashMap<>();

    private final Caller caller;
    private volatile @Nullable Pipe backup;
    private volatile @Nullable Upload restore;

    private record Upload(Pipe pipe, String id, CompletableFuture<Long> outcome) {}

    private interface Work {
        void run() throws IOException;
    }

    Transfers(Caller caller) {
        this.caller = caller;
    }

    long beginBackup(FrozenTree version) throws Refusal {
        Pipe pipe = new Pipe(caller.connection()::isStale);
        start("orca-backup", pipe, failure -> {}, () -> {
            SnapshotFile.writeTo(pipe.sink(), version);
            pipe.end();
        });
        backup = pipe;
        LOG.info("{} takes a backup of zxid 0x{}", caller, Long.toHexString(version.lastProcessedZxid));
        return version.lastProcessedZxid;
    }

    byte[] nextPart() throws IOException {
        return begun(backup).take();
    }

    /** Returns the id to ask for the outcome with. */
    String beginRestore(ZooKeeperServer server) throws Refusal {
        Upload upload = new Upload(
                new Pipe(caller.connection()::isStale), UUID.randomUUID().toString(), new CompletableFuture<>());
        start(
                "orca-restore",
                upload.pipe,
                upload.outcome::completeExceptionally,
                () -> upload.outcome.complete(server.restoreFromSnapshot(upload.pipe.source())));
        restore = upload;
        return upload.id;
    }

    void addPart(byte[] part) throws IOException {
        begun(restore).pipe.put(part);
    }

    long endRestore() throws IOException, InterruptedException {
        Upload upload = begun(restore);
        restore = null;
        LOG.warn("{} restores a backup", caller);
        OUTCOMES.put(upload.id, upload.outcome);
        CompletableFuture.delayedExecutor(OUTCOME_KEPT_MINUTES, TimeUnit.MINUTES)
                .execute(() -> OUTCOMES.remove(upload.id));
        upload.pipe.end();
        return outcome(upload.id);
    }

    /** Waits for it, and returns the backup's zxid. */
    static long outcome(String id) throws IOException, InterruptedException {
        CompletableFuture<Long> outcome = OUTCOMES.get(id);
        if (outcome == null) {
            throw new Refusal("this server knows of no such restore: it never got the end, or has restarted since");
        }
        try {
            return outcome.get();
        } catch (ExecutionException e) {
            throw new Refusal(Desk.reason(Objects.requireNonNullElse(e.getCause(), e)));
        }
    }

    private static <T> T begun(@Nullable T transfer) throws Refusal {
        if (transfer == null) {
            throw new Refusal("no such transfer has begun on this connection");
        }
        return transfer;
    }

    private static void start(String thread, Pipe pipe, Consumer<Exception> onFailure, Work work) throws Refusal {
        if (!SLOTS.tryAcquire()) {
            throw new Refusal(MAX_AT_ONCE + " backups or restores are under way on this server");
        }
        Threads.once(thread, () -> {
            try {
                work.run();
            } catch (IOException | RuntimeException e) {
                LOG.warn("An operator's transfer has failed: {}", e.toString());
                pipe.breakOff(Desk.reason(e));
                onFailure.accept(e);
            } finally {
                SLOTS.release();
            }
        });
    }
}
