package dev.orca.server.follow;

import dev.orca.server.link.Packets;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.apache.zookeeper.server.Request;
import org.apache.zookeeper.server.quorum.QuorumPacket;

/** A request on its way to the leader. */
final class Forwarded {
    private static final byte[] NO_BODY = {};

    private Forwarded() {}

    /** @param moved asks the leader to fail it, since its session has moved on */
    static QuorumPacket packet(Request request, int cxid, boolean moved) {
        byte[] body = Objects.requireNonNullElse(request.readRequestBytes(), NO_BODY);
        byte[] data = ByteBuffer.allocate(Long.BYTES + 2 * Integer.BYTES + body.length)
                .putLong(request.sessionId)
                .putInt(cxid)
                .putInt(request.type)
                .put(body)
                .array();
        return new QuorumPacket(Packets.REQUEST, moved ? Packets.SESSION_MOVED : -1, data, request.authInfo);
    }
}
