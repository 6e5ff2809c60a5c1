package dev.orca.server.storage.log;

import dev.orca.core.Zxids;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The entries that the kernel does not have yet. As many as fit are also in the {@link LogRing}, oldest first. The
 * {@link LogWriter}'s monitor guards it.
 */
final class LogQueue {
    private final ArrayDeque<LogEntry> inRing = new ArrayDeque<>();
    private final ArrayDeque<LogEntry> behindRing = new ArrayDeque<>();
    private @Nullable LogRing ring;
    private long bytes;
    private long keptZxid = Zxids.NONE;

    void use(LogRing empty) {
        ring = empty;
    }

    void add(LogEntry entry) {
        behindRing.add(entry);
        bytes += entry.bytes();
        fillRing();
    }

    private void fillRing() {
        for (LogEntry next = behindRing.peek(); next != null; next = behindRing.peek()) {
            if (!next.endsFile()) {
                if (ring == null || !ring.offer(next)) {
                    return;
                }
                keptZxid = next.zxid();
            }
            inRing.add(behindRing.remove());
        }
    }

    /** The oldest entries, at most so many, and ending with the one that reaches those bytes. They stay in the queue. */
    List<LogEntry> oldest(int entries, int maxBytes) {
        List<LogEntry> oldest = new ArrayList<>();
        long taken = 0;
        for (ArrayDeque<LogEntry> part : List.of(inRing, behindRing)) {
            for (LogEntry entry : part) {
                if (oldest.size() == entries || taken >= maxBytes) {
                    return oldest;
                }
                oldest.add(entry);
                taken += entry.bytes();
            }
        }
        return oldest;
    }

    /** The kernel has that many of the oldest. */
    void remove(int entries) {
        for (int i = 0; i < entries; i++) {
            LogEntry entry = inRing.poll();
            if (entry == null) {
                entry = behindRing.remove();
            } else if (ring != null && !entry.endsFile()) {
                ring.remove(entry);
            }
            bytes -= entry.bytes();
            keptZxid = Math.max(keptZxid, entry.zxid());
        }
        fillRing();
    }

    int size() {
        return inRing.size() + behindRing.size();
    }

    long bytes() {
        return bytes;
    }

    long keptZxid() {
        return keptZxid;
    }

    boolean allKept() {
        return behindRing.isEmpty();
    }

    /** The history has been replaced, and ends at this zxid. */
    void resumeAfter(long zxid) {
        keptZxid = zxid;
    }
}
