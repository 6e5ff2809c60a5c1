package dev.orca.server.link;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.jute.BinaryInputArchive;
import org.apache.zookeeper.server.quorum.QuorumPacket;
import org.jspecify.annotations.Nullable;

/** The packet types on a quorum connection: ZooKeeper's, then Orca's, which only ever go to Orca servers. */
public final class Packets {
    public static final int REQUEST = 1;
    public static final int PROPOSAL = 2;
    public static final int ACK = 3;
    public static final int COMMIT = 4;
    public static final int PING = 5;
    public static final int REVALIDATE = 6;
    public static final int SYNC = 7;
    public static final int INFORM = 8;
    public static final int COMMIT_AND_ACTIVATE = 9;
    public static final int NEW_LEADER = 10;
    public static final int FOLLOWER_INFO = 11;
    public static final int UP_TO_DATE = 12;
    public static final int DIFF = 13;
    public static final int TRUNC = 14;
    public static final int SNAP = 15;
    public static final int OBSERVER_INFO = 16;
    public static final int LEADER_INFO = 17;
    public static final int ACK_EPOCH = 18;
    public static final int INFORM_AND_ACTIVATE = 19;

    public static final int STATUS = 1001;
    public static final int REPORT = 1002;
    public static final int ROSTER = 1003;
    /** From a would-be leader that lacks intact servers. Carries the reason as text. */
    public static final int WAITING = 1004;
    /** The sender is stopping cleanly and has given up its lease. The receiver closes the connection. */
    public static final int FAREWELL = 1005;
    /** The leader's lineage, before the sync and again after it. Only to a server whose hello has one. */
    public static final int LINEAGE = 1010;
    /** In the place of the leader's epoch, or of its lineage. Only to a server whose hello has a lineage. */
    public static final int REFUSAL = 1011;

    /** In the zxid of a {@link #REQUEST}, which ZooKeeper ignores: the session has moved on behind an observer master. */
    public static final long SESSION_MOVED = -2;

    /** The answer to a {@link #REVALIDATE} is a session and a boolean. An Orca leader appends a zxid to wait for. */
    public static final int VERDICT_BYTES = Long.BYTES + 1;

    /** The version of ZooKeeper's handshake. */
    public static final int PROTOCOL_VERSION = 0x10000;

    /** Follows the tree in a {@link #SNAP}. */
    public static final String SNAPSHOT_SIGNATURE = "BenWasHere";

    /** The most data in a packet or a log record that ZooKeeper will read. */
    public static final int MAX_DATA_BYTES = (int) Math.min(
            Integer.MAX_VALUE,
            (long) BinaryInputArchive.maxBuffer
                    + Math.max(
                            1024,
                            Integer.getInteger("zookeeper.jute.maxbuffer.extrasize", BinaryInputArchive.maxBuffer)));

    private Packets() {}

    public static QuorumPacket of(int type, long zxid) {
        return of(type, zxid, null);
    }

    public static QuorumPacket of(int type, long zxid, byte @Nullable [] data) {
        return new QuorumPacket(type, zxid, data, null);
    }

    /** The packet's data, which must have at least the given length. */
    public static ByteBuffer data(QuorumPacket packet, int minBytes) throws IOException {
        byte[] data = packet.getData();
        if (data == null || data.length < minBytes) {
            throw new IOException("packet of type " + packet.getType() + " is shorter than " + minBytes + " bytes");
        }
        return ByteBuffer.wrap(data);
    }

    /** The transaction in an {@link #INFORM_AND_ACTIVATE}, which follows the next leader's id. */
    public static byte[] informedTxn(QuorumPacket packet) throws IOException {
        return Arrays.copyOfRange(
                packet.getData(), Long.BYTES, data(packet, Long.BYTES).limit());
    }

    /** Roughly what a packet costs while it is queued. */
    public static long weight(QuorumPacket packet) {
        return 64L + (packet.getData() == null ? 0 : packet.getData().length);
    }
}
