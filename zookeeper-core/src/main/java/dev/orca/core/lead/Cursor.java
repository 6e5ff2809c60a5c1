package dev.orca.core.lead;

import dev.orca.core.Entry;
import dev.orca.core.Zxids;
import java.util.ArrayDeque;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One learner's place in the history: in the {@link Window}, or in the log while it is behind that. */
final class Cursor {
    private static final int BORROWED_BYTES = 8 << 20;

    private final Introduction learner;
    private final Window window;
    private final LogReads log;
    private final Consumer<String> onLost;

    /** Committed transactions that come next, and are not in the window. */
    private final ArrayDeque<Entry> borrowed = new ArrayDeque<>();

    /** Of the last one that was taken from the window or the log. */
    private long zxid;

    private long sent;
    private int stillHalfTicks;
    private boolean reading;
    private boolean closed;

    Cursor(Introduction learner, Window window, LogReads log, long zxid, Consumer<String> onLost) {
        this.learner = learner;
        this.window = window;
        this.log = log;
        this.zxid = zxid;
        this.onLost = onLost;
    }

    /** Transactions up to the one that the cursor starts after, which the learner lacks too. */
    void prepend(List<Entry> missing) {
        borrowed.addAll(missing);
    }

    /** What it has in hand came from the log, and counts against the {@link LogReads} until it is sent. */
    void holdLog() {
        stillHalfTicks = 0;
        log.hold(this, borrowed);
    }

    /** Returns how many have passed since it last gave anything of what it has in hand. */
    int halfTickPassed() {
        return ++stillHalfTicks;
    }

    void giveUp(String reason) {
        onLost.accept(reason);
    }

    Introduction learner() {
        return learner;
    }

    private void dropBorrowed() {
        borrowed.clear();
        log.release(this);
    }

    void close() {
        closed = true;
        dropBorrowed();
    }

    /** Null if there is none, or none at hand yet; a burst then follows. */
    Window.@Nullable Slot next() {
        if (!borrowed.isEmpty()) {
            Entry next = borrowed.remove();
            stillHalfTicks = 0;
            sent = next.zxid();
            if (borrowed.isEmpty()) {
                dropBorrowed();
            }
            return new Window.Slot(next, false);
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
        if (reading || !log.admit(learner)) {
            return;
        }
        reading = true;
        long after = zxid;
        log.read(store -> store.logAfter(after, BORROWED_BYTES), entries -> {
            reading = false;
            if (closed) {
                return;
            }
            for (Entry entry : entries) {
                // The window still has the rest, and knows which of it is committed.
                if (entry.zxid() <= window.droppedThrough() && Zxids.follows(zxid, entry.zxid())) {
                    borrowed.add(entry);
                    zxid = entry.zxid();
                }
            }
            holdLog();
            if (zxid == after) {
                onLost.accept(
                        "it is behind the leader's memory, and the log cannot give what follows " + Zxids.hex(after));
            }
        });
    }

    /** Passes over all through a later zxid, unless the log is being read. Returns whether it has. */
    boolean skipTo(long later) {
        boolean skips = later > zxid && !reading;
        if (skips) {
            dropBorrowed();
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
