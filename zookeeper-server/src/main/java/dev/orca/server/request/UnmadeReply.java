package dev.orca.server.request;

import java.nio.ByteBuffer;
import java.util.List;

/** A reply that waits for a worker, and what it keeps alive meanwhile. */
interface UnmadeReply {
    /** Gives the length, the header and the body, from what no later write changes. */
    ByteBuffer[] make();

    /** Values that the tree, or other replies, may hold too. */
    default List<byte[]> heldArrays() {
        return List.of();
    }

    default int otherHeldBytes() {
        return 0;
    }
}
