package dev.orca.server.storage.log;

import dev.orca.core.Zxids;

/**
 * A transaction on its way to the log.
 *
 * @param previous the zxid that it follows there
 */
@SuppressWarnings("ArrayRecordComponent")
record LogEntry(long zxid, long previous, byte[] txn) {
    /** Stands between the entries of two files. */
    static final LogEntry END_OF_FILE = new LogEntry(Zxids.NONE, Zxids.NONE, new byte[0]);

    boolean endsFile() {
        return zxid == Zxids.NONE;
    }

    /** In the log. */
    int bytes() {
        return endsFile() ? 0 : txn.length + LogFormat.FRAME_BYTES;
    }
}
