package dev.orca.server.engine;

import dev.orca.cad.Progress;
import dev.orca.cad.WriteRule;
import dev.orca.saucr.Marker;
import dev.orca.server.storage.log.LogWriter;
import java.io.IOException;
import java.io.UncheckedIOException;

/** The log during one role: appends, chooses when to flush, and keeps the marker. Guarded by the engine. */
public final class Journal {
    /** The backlog may be set far above the heap, where all of it would wait while the volume is frozen. */
    private static final long MAX_QUEUED_BYTES = Runtime.getRuntime().maxMemory() / 8;

    private final Replica replica;
    private final LogWriter log;
    private final Flusher flusher;
    private final LogDrain drain;
    private final Marker marker;

    private long appended;
    private Progress progress;
    private boolean markerPending;
    private boolean eager;

    Journal(Replica replica, Engine engine, long epochStart, long onDisk) {
        this.replica = replica;
        this.log = replica.storage().log();
        this.marker = new Marker(replica.config().leaseTimes().heartbeat());
        this.appended = onDisk;
        this.progress = Progress.onDisk(onDisk);
        this.flusher = new Flusher(replica, engine, epochStart, onDisk);
        this.drain = new LogDrain(replica, engine);
    }

    public void append(long zxid, byte[] txn) throws IOException {
        try {
            log.enqueue(zxid, txn);
        } catch (UncheckedIOException e) {
            throw replica.diskFailed(e);
        }
        appended = zxid;
    }

    /** See {@link Marker#leaderSays}. */
    public void leaderSays(boolean fast, long now) {
        marker.leaderSays(fast, now);
    }

    /**
     * Starts whatever write or flush is due. Only what this returns may be acknowledged.
     *
     * @param flushThrough a zxid that someone waits to have on disk
     */
    public Progress advance(WriteRule writes, long flushThrough, long now) throws IOException {
        long persisted = Math.min(appended, flusher.persisted());
        long kept = Math.max(progress.received(), Math.min(appended, log.keptZxid()));
        if (kept > progress.received()) {
            marker.appended(now);
        }
        if (kept < appended || log.writeDue()) {
            drain.request();
        }
        advanceMarker(kept, now);
        eager = !writes.acknowledgesEarly() && !marker.vouching();
        // A marker that is no longer wanted waits for this flush, whatever the rule is by now.
        long unprotected = marker.vouching() ? 0 : marker.vouched();
        flusher.update(appended, eager || backlogOver(2) ? appended : Math.max(flushThrough, unprotected));
        progress = new Progress(kept, Math.max(persisted, marker.vouched()), persisted);
        return progress;
    }

    private void advanceMarker(long kept, long now) {
        if (markerPending && !flusher.writingMarker()) {
            markerPending = false;
            marker.written();
        }
        long vouchedBefore = marker.vouched();
        Marker.Write write = marker.advance(kept, flusher.persisted(), now);
        if (marker.vouched() > vouchedBefore) {
            replica.recovery().vouchFor(marker.vouched());
        }
        if (write != Marker.Write.NONE) {
            markerPending = true;
            flusher.write(write);
        }
    }

    public Progress progress() {
        return progress;
    }

    /** Whether each entry is flushed at once, because a commit may depend on it. */
    public boolean eager() {
        return eager;
    }

    /** Whether the marker is anything but clear, so that time alone can call for a flush. */
    public boolean marked() {
        return marker.state() != Marker.State.CLEAR;
    }

    /** It is ahead of the progress only while the log's ring is full, or if there is none. */
    public long appended() {
        return appended;
    }

    public boolean backlogFull() {
        return backlogOver(1) || log.queuedBytes() > MAX_QUEUED_BYTES;
    }

    private boolean backlogOver(int divisor) {
        return log.unforcedBytes() > replica.config().maxBacklogBytes() / divisor;
    }

    /** Forces the log, then clears the marker. The engine must have stopped. */
    void close() throws IOException {
        flusher.close();
        drain.close();
        if (replica.hasFailed()) {
            return;
        }
        log.force();
        if (marked()) {
            replica.recovery().clearMarker();
        }
        if (marker.vouched() > 0) {
            replica.recovery().eraseRunNote();
        }
    }
}
