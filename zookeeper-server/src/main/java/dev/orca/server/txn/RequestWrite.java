package dev.orca.server.txn;

import dev.orca.core.Proposal;
import dev.orca.core.Write;
import dev.orca.core.wire.Packet;
import dev.orca.core.wire.SessionPackets;
import dev.orca.server.link.PacketCodec;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.server.Request;
import org.apache.zookeeper.server.RequestRecord;
import org.jspecify.annotations.Nullable;

/** A {@link Write} as ZooKeeper holds it. */
public class RequestWrite implements Write {
    /** Owns no session, so ZooKeeper fails its writes as those of a session that has moved. */
    private static final Object FORMER_OWNER = new Object();

    private static final byte[] NO_BODY = {};

    protected final Request request;
    private final ServerDatabase database;

    public RequestWrite(ServerDatabase database, Request request) {
        this.database = database;
        this.request = request;
    }

    static Request parse(Packet packet) throws IOException {
        ByteBuffer data = packet.read(Long.BYTES + 2 * Integer.BYTES);
        return new Request(
                null,
                data.getLong(),
                data.getInt(),
                data.getInt(),
                RequestRecord.fromBytes(data.slice()),
                PacketCodec.toJute(packet.identities()));
    }

    @Override
    public final Packet forwarded(int tag, boolean moved) {
        byte[] body = Objects.requireNonNullElse(request.readRequestBytes(), NO_BODY);
        byte[] data = ByteBuffer.allocate(Long.BYTES + 2 * Integer.BYTES + body.length)
                .putLong(request.sessionId)
                .putInt(tag)
                .putInt(request.type)
                .put(body)
                .array();
        return new Packet(
                Packet.REQUEST,
                moved ? SessionPackets.SESSION_MOVED : -1,
                data,
                PacketCodec.fromJute(request.authInfo));
    }

    @Override
    public final long session() {
        return request.sessionId;
    }

    @Override
    public final boolean opensSession() {
        return request.type == OpCode.createSession;
    }

    @Override
    public final boolean closesSession() {
        return request.type == OpCode.closeSession;
    }

    @Override
    public final boolean reconfigures() {
        return request.type == OpCode.reconfig;
    }

    @Override
    public final boolean isAbandoned() {
        return request.cnxn != null && request.cnxn.isStale() && !opensSession() && !closesSession();
    }

    @Override
    public final void disown() {
        request.setOwner(FORMER_OWNER);
    }

    @Override
    public final @Nullable Proposal prepare(long lastProposed) {
        return database.prepare(request, lastProposed);
    }

    @Override
    public final boolean needsDurability(Proposal proposal) {
        adopt(((Transaction) proposal).request());
        return database.durableWrites().includes(request);
    }

    /** On a learner the transaction arrives as a request of its own. */
    protected final void adopt(Request transaction) {
        request.setHdr(transaction.getHdr());
        request.setTxn(transaction.getTxn());
        request.setTxnDigest(transaction.getTxnDigest());
        request.zxid = transaction.zxid;
    }
}
