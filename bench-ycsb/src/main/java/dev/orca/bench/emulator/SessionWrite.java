package dev.orca.bench.emulator;

import dev.orca.core.Commit;
import dev.orca.core.Proposal;
import dev.orca.core.lane.Call;
import dev.orca.core.wire.Packet;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.jute.Record;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.proto.CreateRequest;
import org.apache.zookeeper.server.RequestRecord;
import org.apache.zookeeper.txn.CreateSessionTxn;

/** A request of an emulated session, as a server forwards it. */
record SessionWrite(long session, int type, Record body, Runnable onCommit) implements Call.Change {
    static SessionWrite open(long session, Runnable onCommit) {
        return new SessionWrite(session, OpCode.createSession, new CreateSessionTxn(Residents.TIMEOUT_MS), onCommit);
    }

    static SessionWrite createEphemeral(long session, Runnable onCommit) {
        String path = Crowd.EPHEMERALS + "/" + Long.toHexString(session);
        Record request = new CreateRequest(path, new byte[0], Ids.OPEN_ACL_UNSAFE, CreateMode.EPHEMERAL.toFlag());
        return new SessionWrite(session, OpCode.create, request, onCommit);
    }

    @Override
    public Packet forwarded(int tag, boolean moved) {
        byte[] bytes = RequestRecord.fromRecord(body).readBytes();
        ByteBuffer data = ByteBuffer.allocate(Long.BYTES + 2 * Integer.BYTES + bytes.length);
        return new Packet(
                Packet.REQUEST,
                -1,
                data.putLong(session).putInt(tag).putInt(type).put(bytes).array(),
                List.of());
    }

    @Override
    public void answer(Commit commit, boolean onceDurable) {
        onCommit.run();
    }

    @Override
    public Object client() {
        return session;
    }

    @Override
    public boolean opensSession() {
        return type == OpCode.createSession;
    }

    @Override
    public boolean closesSession() {
        return false;
    }

    @Override
    public boolean reconfigures() {
        return false;
    }

    @Override
    public boolean isAbandoned() {
        return false;
    }

    @Override
    public boolean needsDurability(Proposal proposal) {
        return false;
    }

    @Override
    public Proposal prepare(long lastProposed) {
        throw new IllegalStateException("an observer never leads");
    }

    @Override
    public void disown() {}

    @Override
    public void drop() {}
}
