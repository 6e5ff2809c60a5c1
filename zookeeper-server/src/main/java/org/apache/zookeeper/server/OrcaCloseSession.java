package org.apache.zookeeper.server;

import java.nio.ByteBuffer;
import org.jspecify.annotations.NullMarked;

/**
 * Tells the two forms of a {@code closeSession} transaction apart. ZooKeeper goes by the reader's own
 * {@code closeSessionTxn.enabled}. If the writer's differed, it reads a digest as a list of paths, which fails for some
 * values of the digest, or a list as a digest, which then does not match. Internal to Orca.
 */
@NullMarked
public final class OrcaCloseSession {
    private static final int HEADER_BYTES = 32;
    private static final int DIGEST_BYTES = 12;

    private OrcaCloseSession() {}

    /** Whether the header is followed by the paths to delete, and not by a digest alone or by nothing. */
    public static boolean listsPaths(byte[] txn) {
        int bodyBytes = txn.length - HEADER_BYTES;
        // The only list that is as long as a digest has one path, and a digest starts with its version, 2.
        return bodyBytes == DIGEST_BYTES ? ByteBuffer.wrap(txn).getInt(HEADER_BYTES) == 1 : bodyBytes > 0;
    }
}
