package dev.orca.core.wire;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One message between a leader and a learner, in the shape that ZooKeeper gives them all.
 *
 * @param identities those of the client whose write it carries
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and too large to copy.
public record Packet(
        int type,
        long zxid,
        byte @Nullable [] data,
        @Nullable List<Identity> identities) {
    public record Identity(
            @Nullable String scheme, @Nullable String id) {}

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

    // Orca's own, which only ever go to Orca servers.
    public static final int STATUS = 1001;
    public static final int REPORT = 1002;
    public static final int ROSTER = 1003;

    /** From a would-be leader that lacks intact servers. Carries the reason as text. */
    public static final int WAITING = 1004;

    /** The sender is leaving and has given up its lease; a leader may name its successor. The receiver closes. */
    public static final int FAREWELL = 1005;

    /** The leader has a learner hold its clients, and is answered with the sessions of the quiet connections. */
    public static final int HOLD = 1006;

    /** Right before a farewell: those of these sessions that are still that learner's. */
    public static final int CARRY = 1007;

    /** The sessions of a learner's carried connections; in the next leader's answer, those that may go on. */
    public static final int CLAIM = 1008;

    /** The leader's lineage, before the sync and again after it. Only to a server whose hello has one. */
    public static final int LINEAGE = 1010;

    /** In the place of the leader's epoch, or of its lineage. Only to a server whose hello has a lineage. */
    public static final int REFUSAL = 1011;

    /** The floor, or -1 once there is no witness, and whether the receiver is fed. Only to a server whose hello has a floor. */
    public static final int FLOOR = 1012;

    /** To a witness: drop all that it holds, and go on from this floor. It may also start a sync. */
    public static final int REBASE = 1013;

    /** From a witness: what it holds. */
    public static final int RESERVE = 1014;

    /** The version of ZooKeeper's handshake. */
    public static final int PROTOCOL_VERSION = 0x10000;

    public static Packet of(int type, long zxid) {
        return new Packet(type, zxid, null, null);
    }

    public static Packet of(int type, long zxid, byte @Nullable [] data) {
        return new Packet(type, zxid, data, null);
    }

    public static Packet ofInt(int type, long zxid, int value) {
        return of(type, zxid, ByteBuffer.allocate(Integer.BYTES).putInt(value).array());
    }

    public static Packet ofLong(int type, long zxid, long value) {
        return of(type, zxid, ByteBuffer.allocate(Long.BYTES).putLong(value).array());
    }

    /** The data, which must have at least the given length. */
    public ByteBuffer read(int minBytes) throws IOException {
        return ByteBuffer.wrap(bytes(minBytes));
    }

    /** The same, which the caller must not change. */
    public byte[] bytes(int minBytes) throws IOException {
        if (data == null || data.length < minBytes) {
            throw new IOException("packet of type " + type + " is shorter than " + minBytes + " bytes");
        }
        return data;
    }

    public Packet expect(int wanted) throws IOException {
        if (type != wanted) {
            throw new IOException("expected a packet of type " + wanted + ", got " + type);
        }
        return this;
    }

    public int dataBytes() {
        return data == null ? 0 : data.length;
    }

    /** An observer is told of a proposal and of its commit at once. These are the two packets that say the same. */
    public List<Packet> asProposalAndCommit() throws IOException {
        if (type == INFORM) {
            return List.of(of(PROPOSAL, zxid, data), of(COMMIT, zxid));
        }
        byte[] both = bytes(Long.BYTES);
        return List.of(
                of(PROPOSAL, zxid, Arrays.copyOfRange(both, Long.BYTES, both.length)),
                ofLong(COMMIT_AND_ACTIVATE, zxid, read(0).getLong()));
    }

    public boolean informs() {
        return type == INFORM || type == INFORM_AND_ACTIVATE;
    }
}
