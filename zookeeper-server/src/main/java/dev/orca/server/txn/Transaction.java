package dev.orca.server.txn;

import dev.orca.cad.Footprint;
import dev.orca.core.Commit;
import dev.orca.core.Proposal;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.server.Request;
import org.apache.zookeeper.txn.SetDataTxn;
import org.jspecify.annotations.Nullable;

/** A {@link Proposal} as ZooKeeper holds it. */
public final class Transaction implements Proposal {
    private final ServerDatabase database;
    private final Request request;
    private final byte[] bytes;

    Transaction(ServerDatabase database, Request request, byte[] bytes) {
        this.database = database;
        this.request = request;
        this.bytes = bytes;
    }

    public Request request() {
        return request;
    }

    @Override
    public long zxid() {
        return request.zxid;
    }

    @Override
    public byte[] bytes() {
        return bytes;
    }

    @Override
    public long session() {
        return request.sessionId;
    }

    @Override
    public int tag() {
        return request.cxid;
    }

    @Override
    public boolean closesSession() {
        return request.type == OpCode.closeSession;
    }

    @Override
    public Footprint footprint() {
        return Footprints.ofChange(request, bytes.length);
    }

    @Override
    public byte @Nullable [] configuration() {
        return request.getHdr().getType() == OpCode.reconfig ? ((SetDataTxn) request.getTxn()).getData() : null;
    }

    @Override
    public Commit apply(boolean awaited) {
        return new TreeCommit(request, database.apply(request, awaited), bytes.length);
    }
}
