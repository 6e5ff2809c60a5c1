package dev.orca.core.repair;

import java.nio.ByteBuffer;

/**
 * One log record, as servers lend it to each other.
 *
 * @param predecessor the zxid before it in the lender's history, or none if damage there hides it
 * @param bytes the serialized header, transaction and digest
 */
public record LoggedTxn(long zxid, long predecessor, ByteBuffer bytes) {
    /** The header that each transaction begins with. */
    public static final int HEADER_BYTES = 32;

    public static final int ZXID_OFFSET = 12;

    /** Takes the zxid from the transaction itself. */
    public static LoggedTxn of(long predecessor, byte[] txn) {
        if (txn.length < HEADER_BYTES) {
            throw new IllegalArgumentException("a transaction of " + txn.length + " bytes has no header");
        }
        ByteBuffer bytes = ByteBuffer.wrap(txn);
        return new LoggedTxn(bytes.getLong(ZXID_OFFSET), predecessor, bytes);
    }
}
