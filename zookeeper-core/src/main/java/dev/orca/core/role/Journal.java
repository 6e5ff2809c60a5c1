package dev.orca.core.role;

import dev.orca.cad.Progress;
import dev.orca.cad.WriteRule;
import dev.orca.core.Entry;
import dev.orca.core.Invariant;
import dev.orca.core.Log;
import dev.orca.core.Settings;
import dev.orca.saucr.Marker;

/** Chooses when the log is flushed, and keeps the marker. */
public final class Journal {
    private static final long LARGEST_FILE_BYTES = 16 << 20;

    private final Log log;
    private final long maxBacklogBytes;
    private final Marker marker;

    private long appended;
    private long bytesSinceRoll;
    private Progress progress;
    private boolean markerPending;
    private boolean eager;

    public Journal(Log log, Settings settings, long onDisk) {
        this.log = log;
        this.maxBacklogBytes = settings.maxBacklogBytes();
        this.marker = new Marker(settings.leaseTimes().heartbeat());
        this.appended = onDisk;
        this.progress = Progress.onDisk(onDisk);
    }

    public void append(Entry entry) {
        Invariant.check(entry.zxid() > appended, "the log only grows");
        log.append(entry);
        appended = entry.zxid();
        bytesSinceRoll += entry.bytes().length;
    }

    /** For a log that no snapshot divides. A search in it reads one file from its start, and only whole files go. */
    public void rollEvery(long bytes) {
        if (bytesSinceRoll >= Math.min(bytes, LARGEST_FILE_BYTES)) {
            bytesSinceRoll = 0;
            log.roll();
        }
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
    public Progress advance(WriteRule writes, long flushThrough, long now) {
        long persisted = Math.min(appended, log.persistedZxid());
        long kept = Math.max(progress.received(), Math.min(appended, log.keptZxid()));
        if (kept > progress.received()) {
            marker.appended(now);
        }
        if (kept < appended) {
            log.keep();
        }
        advanceMarker(kept, now);
        eager = !writes.acknowledgesEarly() && !marker.vouching();
        // A marker that is no longer wanted waits for this flush, whatever the rule is by now.
        long unprotected = marker.vouching() ? 0 : marker.vouched();
        boolean atOnce = eager || log.unforcedBytes() > maxBacklogBytes / 2;
        log.flush(appended, atOnce ? appended : Math.max(flushThrough, unprotected));
        progress = new Progress(kept, Math.max(persisted, marker.vouched()), persisted);
        return progress;
    }

    private void advanceMarker(long kept, long now) {
        if (markerPending && !log.isWritingMarker()) {
            markerPending = false;
            marker.written();
        }
        long vouchedBefore = marker.vouched();
        Marker.Write write = marker.advance(kept, log.persistedZxid(), now);
        if (marker.vouched() > vouchedBefore) {
            log.vouchFor(marker.vouched());
        }
        if (write != Marker.Write.NONE) {
            markerPending = true;
            log.writeMarker(write);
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
        return log.unforcedBytes() > maxBacklogBytes || log.isFull();
    }
}
