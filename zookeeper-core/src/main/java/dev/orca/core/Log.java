package dev.orca.core;

import dev.orca.saucr.Marker;

/** The transaction log during one role. Others write and force it, and wake the core when they have. */
public interface Log {
    /** Queues an entry. */
    void append(Entry entry);

    /** All through this zxid would outlive a kill. */
    long keptZxid();

    /** All through this zxid would outlive a power cut. */
    long persistedZxid();

    /** The log is queued through one zxid, and someone waits to have it on disk through another. */
    void flush(long appended, long wanted);

    /** The core waits for more to be kept than it has seen. */
    void keep();

    long unforcedBytes();

    /** Whether it holds all the memory that it may. */
    boolean isFull();

    void writeMarker(Marker.Write write);

    boolean isWritingMarker();

    /** Comes after the entry is kept, and before it is acknowledged from memory. */
    void vouchFor(long zxid);

    /** Starts a snapshot in the background, if enough has been logged since the last. Returns whether it has. */
    boolean snapshotIfDue();

    /** Has the next entry start a new file. */
    void roll();

    /** Whether only a new snapshot can make up for damage. */
    boolean needsSnapshot();
}
