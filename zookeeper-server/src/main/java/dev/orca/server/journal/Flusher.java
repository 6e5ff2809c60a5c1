package dev.orca.server.journal;

import dev.orca.saucr.Marker;
import dev.orca.server.engine.Clock;
import dev.orca.server.recovery.Recovery;
import dev.orca.server.storage.log.LogWriter;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.util.concurrent.locks.LockSupport;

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
    private final Thread thread;

    // Written by the engine.
    private volatile long queued;
    private volatile long wanted;
    private volatile boolean closing;
    // Written by this thread.
    private volatile long persisted;
    private volatile boolean idle;
    private volatile boolean markerIsSet;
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
        this.thread = new DefaultThreadFactory("orca-flusher", true).newThread(this::run);
        thread.start();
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
            LockSupport.unpark(thread);
        }
    }

    void write(Marker.Write write) {
        markerWrite = write;
        LockSupport.unpark(thread);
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

    /** Lets the flush under way finish. The thread is never interrupted, which would close the log's channel. */
    void close() {
        closing = true;
        LockSupport.unpark(thread);
        boolean interrupted = false;
        while (thread.isAlive()) {
            try {
                thread.join();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private void run() {
        try {
            long backgroundAt = 0;
            while (!closing) {
                long now = Clock.now();
                boolean flush = queued > persisted && (wanted > persisted || now >= backgroundAt);
                if (flush) {
                    backgroundAt = now + intervalNanos;
                    persisted = Math.max(persisted, log.force());
                    wake.run();
                }
                if (writingMarker()) {
                    writeMarker();
                } else if (!flush) {
                    rest(backgroundAt - now);
                }
            }
        } catch (IOException | RuntimeException e) {
            owner.diskFailed(e);
        } catch (InternalError e) {
            // The JVM may report a failed store only after the log's writer has returned.
            owner.diskFailed(new IOException("a store to the mapped flushed zxid failed", e));
        }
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

    private void rest(long untilBackgroundNanos) {
        if (untilBackgroundNanos > 0) {
            LockSupport.parkNanos(this, untilBackgroundNanos);
            return;
        }
        idle = true;
        if (queued <= persisted) {
            LockSupport.park(this);
        }
        idle = false;
    }
}
