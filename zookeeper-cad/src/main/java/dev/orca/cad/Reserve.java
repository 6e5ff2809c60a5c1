package dev.orca.cad;

/**
 * What a witness holds: every record that follows its base.
 *
 * @param base a floor that some leader has named, so a quorum of data voters has all through it on disk
 */
public record Reserve(long base, long usedBytes, long limitBytes) {
    /** What may still be proposed, from least to most. The operator who mends a full reserve needs a session first. */
    public enum Room {
        RECONFIG,
        SESSIONS,
        WRITES
    }

    public Room roomBeside(long pendingBytes) {
        if (pendingBytes < bytesForWrites()) {
            return Room.WRITES;
        }
        return usedBytes + pendingBytes < limitBytes - limitBytes / 16 ? Room.SESSIONS : Room.RECONFIG;
    }

    /** How much more it takes before writes stop. */
    public long bytesForWrites() {
        return Math.max(0, limitBytes - limitBytes / 8 - usedBytes);
    }
}
