package dev.orca.core.repair;

import dev.orca.cad.Lineage;
import java.nio.ByteBuffer;

final class Fixtures {
    private Fixtures() {}

    static long zxid(long epoch, long counter) {
        return epoch << 32 | counter;
    }

    /** A whole server that has no leader. */
    static Message.Status looking(long epoch, long lastZxid) {
        return new Message.Status(true, true, epoch, lastZxid, 0, Lineage.NONE);
    }

    static Message.Status leading(long epoch, long lastZxid) {
        return new Message.Status(true, false, epoch, lastZxid, 0, Lineage.NONE);
    }

    static LoggedTxn record(long zxid, long predecessor, int bytes) {
        return new LoggedTxn(zxid, predecessor, ByteBuffer.allocate(bytes));
    }
}
