package dev.orca.server.lane;

import dev.orca.core.Commit;
import dev.orca.core.lane.Call;
import dev.orca.server.txn.RequestWrite;
import dev.orca.server.txn.ServerDatabase;
import dev.orca.server.txn.TreeCommit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.zookeeper.server.OrcaRequests;
import org.apache.zookeeper.server.Request;

/** A write whose client waits on this server. Its bytes count against the server's intake until it is answered. */
final class ClientWrite extends RequestWrite implements Call.Change {
    private final Replies replies;
    private final AtomicLong unansweredBytes;
    private final int bytes;

    ClientWrite(ServerDatabase database, Request request, Replies replies, AtomicLong unansweredBytes) {
        super(database, request);
        this.replies = replies;
        this.unansweredBytes = unansweredBytes;
        this.bytes = OrcaRequests.bodyBytes(request);
        unansweredBytes.addAndGet(bytes);
    }

    @Override
    public Object client() {
        return request.cnxn;
    }

    @Override
    public void answer(Commit commit, boolean onceDurable) {
        unansweredBytes.addAndGet(-bytes);
        TreeCommit applied = (TreeCommit) commit;
        adopt(applied.transaction());
        replies.toWrite(request, applied, onceDurable);
    }

    @Override
    public void drop() {
        unansweredBytes.addAndGet(-bytes);
        replies.drop(request);
    }
}
