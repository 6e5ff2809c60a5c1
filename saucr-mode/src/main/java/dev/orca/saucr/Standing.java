package dev.orca.saucr;

/** Whether a server still has all that it ever acknowledged. The order is part of the wire format. */
public enum Standing {
    INTACT,
    /** It may have lost entries that it acknowledged from memory. It is intact again once it has synced. */
    RECOVERING;

    /** What a starting server finds of its marker. */
    public sealed interface Found {
        /** The marker is clear, or the data is ZooKeeper's and never had one. */
        record Clear() implements Found {}

        /** The marker is missing, torn or garbled. */
        record Unreadable() implements Found {}

        /** The marker was set by this run. */
        record Set(long runId) implements Found {}
    }

    /**
     * A run note from this boot of the kernel.
     *
     * @param zxid the newest entry acknowledged from memory
     */
    public record Note(long runId, long zxid) {
        /** Matches no marker: run ids are never zero. */
        public static final Note NONE = new Note(0, 0);
    }

    /**
     * A killed process loses nothing, since the kernel holds its writes. The note shows that the kernel is the same.
     *
     * @param lastLogged the end of the log, which the caller has forced
     */
    public static Standing atStart(Found marker, Note note, long lastLogged) {
        if (marker instanceof Found.Set set) {
            boolean sameRun = set.runId() != 0 && note.runId() == set.runId();
            return sameRun && lastLogged >= note.zxid() ? INTACT : RECOVERING;
        }
        return marker instanceof Found.Clear ? INTACT : RECOVERING;
    }
}
