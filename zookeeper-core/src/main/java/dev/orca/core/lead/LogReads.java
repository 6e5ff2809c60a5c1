package dev.orca.core.lead;

import dev.orca.core.Configurations;
import dev.orca.core.Disk;
import dev.orca.core.Entry;
import dev.orca.core.Host;
import dev.orca.core.Surroundings;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A leader's reads of its log for learners. Each takes a thread and then memory, so observers take turns. */
final class LogReads {
    private static final int AT_ONCE = 4;

    private final Disk<LeaderStore> disk;
    private final Host host;
    private final long limitBytes;
    private final int syncTicks;
    private final Supplier<Configurations> configurations;

    /** The bytes that each cursor has been given and has not sent all of. */
    private final Map<Cursor, Long> holders = new LinkedHashMap<>();

    private int running;
    private long heldBytes;
    private boolean anyWaits;

    LogReads(Surroundings around, Disk<LeaderStore> disk, Supplier<Configurations> configurations) {
        this.disk = disk;
        this.host = around.host();
        this.limitBytes = around.settings().windowBytes();
        this.syncTicks = around.settings().syncTicks();
        this.configurations = configurations;
    }

    /** A commit may wait for any other, so that waits for nobody. */
    boolean takesTurns(Introduction learner) {
        return learner.observer() && !configurations.get().mayVote(learner.server());
    }

    /** A burst follows when this may have changed. */
    boolean admit(Introduction learner) {
        boolean hasRoom = running + (heldBytes < limitBytes ? 0 : holders.size()) < AT_ONCE;
        boolean admitted = hasRoom || !takesTurns(learner);
        anyWaits |= !admitted;
        return admitted;
    }

    /** An observer that hangs would keep its turn until {@code initLimit}, by when those behind it have given up. */
    void halfTick() {
        for (Cursor holder : List.copyOf(holders.keySet())) {
            if (holder.halfTickPassed() > 2 * syncTicks
                    && anyWaits
                    && heldBytes >= limitBytes
                    && takesTurns(holder.learner())) {
                holder.giveUp("it takes nothing, while others wait for their turn at the log");
            }
        }
        anyWaits = false;
    }

    <T> void read(Disk.Job<LeaderStore, T> job, Consumer<T> then) {
        running++;
        disk.aside(job, result -> {
            running--;
            then.accept(result);
            host.wake();
        });
    }

    /** Counts what was read until it has been sent. */
    void hold(Cursor holder, Collection<Entry> entries) {
        long bytes = 0;
        for (Entry entry : entries) {
            bytes += entry.bytes().length + Window.OVERHEAD_BYTES;
        }
        if (bytes > 0) {
            holders.merge(holder, bytes, Long::sum);
            heldBytes += bytes;
        }
    }

    void release(Cursor holder) {
        Long bytes = holders.remove(holder);
        if (bytes != null) {
            heldBytes -= bytes;
            host.wake();
        }
    }
}
