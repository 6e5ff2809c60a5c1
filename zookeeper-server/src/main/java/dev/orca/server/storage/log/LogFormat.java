package dev.orca.server.storage.log;

import dev.orca.core.Zxids;
import dev.orca.core.repair.LoggedTxn;
import java.nio.ByteBuffer;
import java.util.zip.Adler32;
import java.util.zip.CRC32C;
import org.apache.zookeeper.server.persistence.FileTxnLog;

/**
 * ZooKeeper's log format. A header is a magic number, a version and a database id. A record is an Adler-32 in eight
 * bytes, a length, the transaction and a closing byte.
 *
 * <p>ZooKeeper writes zero as the database id and never uses it. Orca stores the <em>link</em> there: the zxid that
 * comes before the file's first record. Without it, a log that lost the last records of an epoch looks complete.
 */
public final class LogFormat {
    public static final int HEADER_BYTES = 16;
    static final int PREFIX_BYTES = 12;
    public static final int FRAME_BYTES = PREFIX_BYTES + 1;
    static final int TXN_HEADER_BYTES = LoggedTxn.HEADER_BYTES;
    static final int ZXID_OFFSET = LoggedTxn.ZXID_OFFSET;
    static final byte END_OF_RECORD = 'B';

    private static final long MAX_EPOCH_STEP = 0xffff;

    private LogFormat() {}

    public static void putHeader(ByteBuffer out, long firstZxid, long previousZxid) {
        out.putInt(FileTxnLog.TXNLOG_MAGIC).putInt(FileTxnLog.VERSION).putLong(encodeLink(firstZxid, previousZxid));
    }

    public static void putRecord(ByteBuffer out, byte[] txn, Adler32 checksum) {
        checksum.reset();
        checksum.update(txn, 0, txn.length);
        out.putLong(checksum.getValue()).putInt(txn.length).put(txn).put(END_OF_RECORD);
    }

    /** Sixteen bits of checksum, sixteen for the step between the epochs, and the counter. */
    private static long encodeLink(long firstZxid, long previousZxid) {
        long step = Zxids.epoch(firstZxid) - Zxids.epoch(previousZxid);
        if (previousZxid < 0 || step < 0 || step > MAX_EPOCH_STEP) {
            return 0;
        }
        CRC32C crc = new CRC32C();
        crc.update(
                ByteBuffer.allocate(16).putLong(firstZxid).putLong(previousZxid).flip());
        return ((crc.getValue() & 0xffff) | 1) << 48 | step << 32 | Zxids.counter(previousZxid);
    }

    /** The zxid before the file, or none if ZooKeeper wrote the file or the link is garbled. */
    public static long decodeLink(long firstZxid, long databaseId) {
        long epoch = Zxids.epoch(firstZxid) - ((databaseId >>> 32) & MAX_EPOCH_STEP);
        long previous = epoch << 32 | Zxids.counter(databaseId);
        return databaseId != 0 && encodeLink(firstZxid, previous) == databaseId ? previous : Zxids.NONE;
    }
}
