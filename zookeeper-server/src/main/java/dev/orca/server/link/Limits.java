package dev.orca.server.link;

import org.apache.jute.BinaryInputArchive;

/** What ZooKeeper will read. */
public final class Limits {
    /** The most data in a packet or a log record. */
    public static final int MAX_DATA_BYTES = (int) Math.min(
            Integer.MAX_VALUE,
            (long) BinaryInputArchive.maxBuffer
                    + Math.max(
                            1024,
                            Integer.getInteger("zookeeper.jute.maxbuffer.extrasize", BinaryInputArchive.maxBuffer)));

    private Limits() {}

    /** Whether a {@code closeSession} of this size may list only some of the ephemerals that it deletes. */
    public static boolean mayOmitEphemerals(int serialisedBytes) {
        return serialisedBytes >= MAX_DATA_BYTES / 8;
    }
}
