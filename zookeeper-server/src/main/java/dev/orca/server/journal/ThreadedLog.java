package dev.orca.server.journal;

import dev.orca.core.Entry;
import dev.orca.core.Log;
import dev.orca.saucr.Marker;
import dev.orca.server.engine.Threads;
import dev.orca.server.engine.Worker;
import dev.orca.server.recovery.Recovery;
import dev.orca.server.storage.log.LogWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/** The core's {@link Log}: a queue, and the two threads that empty it. */
public final class ThreadedLog implements Log {
    /** The backlog may be set far above the heap, where all of it would wait while the volume is frozen. */
    private static final long MAX_QUEUED_BYTES = Runtime.getRuntime().maxMemory() / 8;

    /** The server whose log it is. */
    public interface Owner {
        LogWriter log();

        Recovery recovery();

        Duration flushInterval();

        /** Stops the server. Returns an error to throw. */
        IOException diskFailed(Exception cause);
    }

    private final Owner owner;
    private final LogWriter log;
    private final Flusher flusher;
    private final Worker drain;
    private final BooleanSupplier startSnapshot;

    private boolean vouched;

    /** @param wake tells the core that the log has come further */
    public ThreadedLog(Owner owner, long epochStart, long onDisk, Runnable wake, BooleanSupplier startSnapshot) {
        this.owner = owner;
        this.log = owner.log();
        this.flusher = new Flusher(owner, wake, epochStart, onDisk);
        this.drain = Threads.repeat("orca-log", Worker.UNTIL_WOKEN, new LogDrain(owner, wake));
        this.startSnapshot = startSnapshot;
    }

    @Override
    public void append(Entry entry) {
        try {
            log.enqueue(entry.zxid(), entry.bytes());
        } catch (UncheckedIOException e) {
            throw new UncheckedIOException(owner.diskFailed(e));
        }
    }

    @Override
    public long keptZxid() {
        return log.keptZxid();
    }

    @Override
    public long persistedZxid() {
        return flusher.persisted();
    }

    @Override
    public void flush(long appended, long wanted) {
        if (log.writeDue()) {
            drain.wake();
        }
        flusher.update(appended, wanted);
    }

    @Override
    public void keep() {
        drain.wake();
    }

    @Override
    public long unforcedBytes() {
        return log.unforcedBytes();
    }

    @Override
    public boolean isFull() {
        return log.queuedBytes() > MAX_QUEUED_BYTES;
    }

    @Override
    public void writeMarker(Marker.Write write) {
        flusher.write(write);
    }

    @Override
    public boolean isWritingMarker() {
        return flusher.writingMarker();
    }

    @Override
    public void vouchFor(long zxid) {
        vouched = true;
        owner.recovery().vouchFor(zxid);
    }

    @Override
    public boolean snapshotIfDue() {
        return log.snapshotDue() && startSnapshot.getAsBoolean();
    }

    @Override
    public void roll() {
        log.endFile();
    }

    @Override
    public boolean needsSnapshot() {
        return log.snapshotRequested();
    }

    /** Lets the writes under way finish. The engine must have stopped. */
    public void stopThreads() {
        flusher.close();
        drain.stop();
    }

    /** Forces the log, then clears the marker. */
    public void settle() throws IOException {
        log.force();
        if (flusher.markerIsSet()) {
            owner.recovery().clearMarker();
        }
        if (vouched) {
            owner.recovery().eraseRunNote();
        }
    }
}
