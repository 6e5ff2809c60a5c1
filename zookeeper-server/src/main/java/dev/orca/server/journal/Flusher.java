package dev.orca.server.journal;

import dev.orca.saucr.Marker;
import dev.orca.server.engine.Clock;
import dev.orca.server.engine.Threads;
import dev.orca.server.engine.Worker;
import dev.orca.server.recovery.Recovery;
import dev.orca.server.storage.log.LogWriter;
import java.io.IOException;

/**
 * The thread that writes the log out and waits for the disk. It shares only volatile fields with the engine, so an fsync never blocks an
 * append, and all who ask during one flush share the next.
 */
final class Flusher {
    private final ThreadedLog.Owner owner;
    private final Runnable wake;
    private final LogWriter log;
    private final Recovery recovery;
    private final long epochStart;
    private final long intervalNanos;
    private final Worker worker;

    // Written by the engine.
    private volatile long queued;
    private volatile long wanted;
    // Written by this thread.
    private volatile long persisted;
    private volatile boolean idle;
    private volatile boolean markerIsSet;
    private long backgroundAt;
    /** Set by the engine, and reset by this thread when done. */
    private volatile Marker.Write markerWrite = Marker.Write.NONE;

    Flusher(ThreadedLog.Owner owner, Runnable wake, long epochStart, long onDisk) {
        this.owner = owner;
        this.wake = wake;
        this.log = owner.log();
        this.recovery = owner.recovery();
        this.epochStart = epochStart;
        this.intervalNanos = owner.flushInterval().toNanos();
        this.queued = onDisk;
        this.persisted = onDisk;
        this.worker = Threads.repeat("orca-flusher", 0, this::round);
    }

    /** The log is queued through one zxid, and someone waits for it through another. */
    void update(long queuedThrough, long wantedThrough) {
        queued = queuedThrough;
        long target = Math.min(queuedThrough, wantedThrough);
        boolean demanded = target > wanted && target > persisted;
        if (demanded) {
            wanted = target;
        }
        if (demanded || (idle && queuedThrough > persisted)) {
            idle = false;
            worker.wake();
        }
    }

    void write(Marker.Write write) {
        markerWrite = write;
        worker.wake();
    }

    boolean writingMarker() {
        return markerWrite != Marker.Write.NONE;
    }

    boolean markerIsSet() {
        return markerIsSet;
    }

    long persisted() {
        return persisted;
    }

    /** Lets the flush under way finish. */
    void close() {
        worker.stop();
    }

    private long round() {
        try {
            idle = false;
            long now = Clock.now();
            boolean flush = queued > persisted && (wanted > persisted || now >= backgroundAt);
            if (flush) {
                backgroundAt = now + intervalNanos;
                // A witness's log may have dropped what was queued, and then names no zxid.
                long through = queued;
                persisted = Math.max(through, Math.max(persisted, log.force()));
                wake.run();
            }
            if (writingMarker()) {
                writeMarker();
                return 0;
            }
            return flush ? 0 : restNanos(now);
        } catch (IOException | RuntimeException e) {
            owner.diskFailed(e);
        } catch (InternalError e) {
            // The JVM may report a failed store only after the log's writer has returned.
            owner.diskFailed(new IOException("a store to the mapped flushed zxid failed", e));
        }
        return Worker.DONE;
    }

    private void writeMarker() throws IOException {
        if (markerWrite == Marker.Write.SET) {
            recovery.setMarker(epochStart);
        } else {
            recovery.clearMarker();
        }
        markerIsSet = markerWrite == Marker.Write.SET;
        markerWrite = Marker.Write.NONE;
        wake.run();
    }

    private long restNanos(long now) {
        if (backgroundAt > now) {
            return backgroundAt - now;
        }
        idle = true;
        return queued <= persisted ? Worker.UNTIL_WOKEN : 0;
    }
}
