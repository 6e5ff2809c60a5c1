package dev.orca.core.wire;

import dev.orca.cad.Question;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** The packets that speak of sessions, in ZooKeeper's encoding. */
public final class SessionPackets {
    /** In the zxid of a request, which ZooKeeper ignores: the session has moved on behind an observer master. */
    public static final long SESSION_MOVED = -2;

    /** As the xid of a {@code sync} by no session. Whoever does not know it answers a whole {@code sync}, which says more. */
    private static final int ONLY_A_READ = 0x4f524341;

    /** Far below what ZooKeeper reads in one packet. */
    private static final int RENEWALS_IN_A_PING = 8192;

    private static final int SYNC_OPERATION = 9;
    private static final int REQUEST_HEAD_BYTES = Long.BYTES + 2 * Integer.BYTES;
    private static final int RENEWAL_BYTES = Long.BYTES + Integer.BYTES;
    private static final int VERDICT_BYTES = Long.BYTES + 1;

    public record Renewal(long session, int timeoutMillis) {}

    /**
     * The leader's answer to a session that resumes.
     *
     * @param lastZxid from an Orca leader: no write of the session is proposed above this
     */
    public record Verdict(long session, boolean valid, OptionalLong lastZxid) {}

    private SessionPackets() {}

    /** A question in ZooKeeper's protocol: a {@code sync} of the root, by no session. */
    public static Packet sync(Question question) {
        return Packet.of(
                Packet.REQUEST,
                -1,
                ByteBuffer.allocate(REQUEST_HEAD_BYTES + Integer.BYTES + 1)
                        .putLong(0)
                        .putInt(question.barrier() ? 0 : ONLY_A_READ)
                        .putInt(SYNC_OPERATION)
                        .putInt(1)
                        .put((byte) '/')
                        .array());
    }

    public static boolean isSync(Packet request) throws IOException {
        return request.read(REQUEST_HEAD_BYTES).getInt(Long.BYTES + Integer.BYTES) == SYNC_OPERATION;
    }

    /** Whether such a {@code sync} asks no more than a read needs. */
    public static boolean isForRead(long session, int xid) {
        return session == 0 && xid == ONLY_A_READ;
    }

    /** The answer to a ping, with no session in it. */
    public static Packet ping(long zxid) {
        return Packet.of(Packet.PING, zxid, new byte[0]);
    }

    /** The answer to a ping, in one packet or more. Each repeats its zxid. */
    public static List<Packet> pings(long zxid, Map<Long, Integer> activeSessions) {
        List<Packet> pings = new ArrayList<>();
        Iterator<Map.Entry<Long, Integer>> sessions = activeSessions.entrySet().iterator();
        for (int left = activeSessions.size(); left > 0 || pings.isEmpty(); left -= RENEWALS_IN_A_PING) {
            ByteBuffer out = ByteBuffer.allocate(Math.min(left, RENEWALS_IN_A_PING) * RENEWAL_BYTES);
            while (out.hasRemaining()) {
                Map.Entry<Long, Integer> session = sessions.next();
                out.putLong(session.getKey()).putInt(session.getValue());
            }
            pings.add(Packet.of(Packet.PING, zxid, out.array()));
        }
        return pings;
    }

    public static List<Renewal> renewals(Packet ping) throws IOException {
        List<Renewal> renewals = new ArrayList<>();
        if (ping.data() != null) {
            for (ByteBuffer in = ping.read(0); in.remaining() >= RENEWAL_BYTES; ) {
                renewals.add(new Renewal(in.getLong(), in.getInt()));
            }
        }
        return renewals;
    }

    /** @param stamp the answer repeats it in its zxid */
    public static Packet resume(long stamp, Renewal renewal) {
        return Packet.of(
                Packet.REVALIDATE,
                stamp,
                ByteBuffer.allocate(RENEWAL_BYTES)
                        .putLong(renewal.session())
                        .putInt(renewal.timeoutMillis())
                        .array());
    }

    public static Renewal resume(Packet question) throws IOException {
        ByteBuffer in = question.read(RENEWAL_BYTES);
        return new Renewal(in.getLong(), in.getInt());
    }

    /** ZooKeeper reads no further than the flag. */
    public static Packet verdict(long stamp, long session, boolean valid, long lastZxid) {
        return Packet.of(
                Packet.REVALIDATE,
                stamp,
                ByteBuffer.allocate(VERDICT_BYTES + Long.BYTES)
                        .putLong(session)
                        .put((byte) (valid ? 1 : 0))
                        .putLong(lastZxid)
                        .array());
    }

    public static Verdict verdict(Packet answer) throws IOException {
        ByteBuffer in = answer.read(VERDICT_BYTES);
        return new Verdict(
                in.getLong(),
                in.get() != 0,
                in.remaining() >= Long.BYTES ? OptionalLong.of(in.getLong()) : OptionalLong.empty());
    }

    public static Packet list(int type, List<Long> sessions) {
        ByteBuffer out = ByteBuffer.allocate(sessions.size() * Long.BYTES);
        sessions.forEach(out::putLong);
        return Packet.of(type, 0, out.array());
    }

    public static List<Long> list(Packet packet) throws IOException {
        List<Long> sessions = new ArrayList<>();
        if (packet.data() != null) {
            for (ByteBuffer in = packet.read(0); in.remaining() >= Long.BYTES; ) {
                sessions.add(in.getLong());
            }
        }
        return sessions;
    }
}
