package dev.orca.core.lead;

import dev.orca.core.Disk;
import dev.orca.core.Entry;
import dev.orca.core.Host;
import dev.orca.core.Zxids;
import java.util.ArrayDeque;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One learner's place in the history: in the {@link Window}, or in the log while it is behind that. */
final class Cursor {
    private static final int BORROWED_BYTES = 8 << 20;

    private final Window window;
    private final Disk<LeaderStore> disk;
    private final Host host;
    private final Consumer<String> onLost;

    /** Committed transactions that come next, and are not in the window. */
    private final ArrayDeque<Entry> borrowed = new ArrayDeque<>();

    /** Of the last one that was taken from the window or the log. */
    private long zxid;

    private long sent;
    private boolean reading;

    Cursor(Window window, Disk<LeaderStore> disk, Host host, long zxid, Consumer<String> onLost) {
        this.window = window;
        this.disk = disk;
        this.host = host;
        this.zxid = zxid;
        this.onLost = onLost;
    }

    /** Transactions up to the one that the cursor starts after, which the learner lacks too. */
    void prepend(List<Entry> missing) {
        borrowed.addAll(missing);
    }

    /** Null if there is none, or none at hand yet; a burst then follows. */
    Window.@Nullable Slot next() {
        if (!borrowed.isEmpty()) {
            sent = borrowed.element().zxid();
            return new Window.Slot(borrowed.remove(), false);
        }
        if (reading || zxid < window.droppedThrough()) {
            borrow();
            return null;
        }
        Window.Slot next = window.after(zxid);
        if (next != null) {
            zxid = next.zxid;
            sent = zxid;
        }
        return next;
    }

    private void borrow() {
        if (reading) {
            return;
        }
        reading = true;
        long after = zxid;
        disk.aside(store -> store.logAfter(after, BORROWED_BYTES), entries -> {
            reading = false;
            for (Entry entry : entries) {
                // The window still has the rest, and knows which of it is committed.
                if (entry.zxid() <= window.droppedThrough() && Zxids.follows(zxid, entry.zxid())) {
                    borrowed.add(entry);
                    zxid = entry.zxid();
                }
            }
            if (zxid == after) {
                onLost.accept(
                        "it is behind the leader's memory, and the log cannot give what follows " + Zxids.hex(after));
            }
            host.wake();
        });
    }

    /** Passes over all through a later zxid, unless the log is being read. Returns whether it has. */
    boolean skipTo(long later) {
        boolean skips = later > zxid && !reading;
        if (skips) {
            borrowed.clear();
            zxid = later;
        }
        return skips;
    }

    /** Whether all through this zxid has been taken. */
    boolean hasPassed(long other) {
        return borrowed.isEmpty() && zxid >= other;
    }

    /** Of the last one that {@link #next} gave. */
    long sent() {
        return sent;
    }

    /** The window may drop all through this. */
    long zxid() {
        return zxid;
    }
}
