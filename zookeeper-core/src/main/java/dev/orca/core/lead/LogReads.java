package dev.orca.core.lead;

import dev.orca.core.Disk;
import dev.orca.core.Entry;
import dev.orca.core.Host;
import dev.orca.core.Surroundings;
import java.util.Collection;
import java.util.function.Consumer;

/** A leader's reads of its log for learners. Each takes a thread and then memory, so observers take turns. */
final class LogReads {
    private static final int AT_ONCE = 4;

    private final Disk<LeaderStore> disk;
    private final Host host;
    private final long limitBytes;
    private int running;
    private long heldBytes;

    LogReads(Surroundings around, Disk<LeaderStore> disk) {
        this.disk = disk;
        this.host = around.host();
        this.limitBytes = around.settings().windowBytes();
    }

    /** A burst follows when this may have changed. A commit may wait for a follower, so that waits for nobody. */
    boolean admit(Introduction learner) {
        return !learner.observer() || (running < AT_ONCE && heldBytes < limitBytes);
    }

    <T> void read(Disk.Job<LeaderStore, T> job, Consumer<T> then) {
        running++;
        disk.aside(job, result -> {
            running--;
            then.accept(result);
            host.wake();
        });
    }

    /** Counts what was read until it has been sent. Returns the bytes to release then. */
    long hold(Collection<Entry> entries) {
        long bytes = 0;
        for (Entry entry : entries) {
            bytes += entry.bytes().length + Window.OVERHEAD_BYTES;
        }
        heldBytes += bytes;
        return bytes;
    }

    void release(long bytes) {
        if (bytes > 0) {
            heldBytes -= bytes;
            host.wake();
        }
    }
}
