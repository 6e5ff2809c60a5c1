package dev.orca.bench.emulator;

import dev.orca.core.Entry;
import dev.orca.core.Log;
import dev.orca.saucr.Marker;

/** A log that has each entry on disk at once, and keeps none. */
final class HollowLog implements Log {
    private long last;

    HollowLog(long onDisk) {
        last = onDisk;
    }

    @Override
    public void append(Entry entry) {
        last = entry.zxid();
    }

    @Override
    public long keptZxid() {
        return last;
    }

    @Override
    public long persistedZxid() {
        return last;
    }

    @Override
    public void flush(long appended, long wanted) {}

    @Override
    public void keep() {}

    @Override
    public long unforcedBytes() {
        return 0;
    }

    @Override
    public boolean isFull() {
        return false;
    }

    @Override
    public void writeMarker(Marker.Write write) {}

    @Override
    public boolean isWritingMarker() {
        return false;
    }

    @Override
    public void vouchFor(long zxid) {}

    @Override
    public boolean snapshotIfDue() {
        return false;
    }

    @Override
    public void roll() {}

    @Override
    public boolean needsSnapshot() {
        return false;
    }
}
