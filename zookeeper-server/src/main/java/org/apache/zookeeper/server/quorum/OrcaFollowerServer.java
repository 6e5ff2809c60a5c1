package org.apache.zookeeper.server.quorum;

import dev.orca.core.Write;
import dev.orca.core.wire.SessionPackets;
import dev.orca.server.replica.Front;
import dev.orca.server.replica.LeaderConnection;
import dev.orca.server.replica.Restore;
import dev.orca.server.replica.Tenure;
import dev.orca.server.request.Gated;
import dev.orca.server.request.OutputGate;
import dev.orca.server.txn.RequestWrite;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.BiConsumer;
import java.util.function.LongConsumer;
import org.apache.zookeeper.proto.ConnectRequest;
import org.apache.zookeeper.server.ClientCnxnLimitException;
import org.apache.zookeeper.server.OrcaThrottler;
import org.apache.zookeeper.server.Request;
import org.apache.zookeeper.server.RequestThrottler;
import org.apache.zookeeper.server.ServerCnxn;
import org.apache.zookeeper.server.ZKDatabase;
import org.apache.zookeeper.server.persistence.FileTxnSnapLog;
import org.jspecify.annotations.NullMarked;

/** A follower's server, on Orca's request path. Internal to Orca. */
@NullMarked
final class OrcaFollowerServer extends FollowerZooKeeperServer implements Gated {
    private final Tenure tenure;
    private final Front front;
    private final LeaderConnection<OrcaPeer> leader;

    OrcaFollowerServer(FileTxnSnapLog log, OrcaPeer peer, ZKDatabase database) throws IOException {
        super(log, peer, database);
        this.tenure = new Tenure(peer.replica(), this, false, bytes -> {});
        this.front = new Front(this, () -> tenure);
        this.leader = new LeaderConnection<>(tenure, peer, this, false);
    }

    LeaderConnection<OrcaPeer> connection() {
        return leader;
    }

    @Override
    protected void setupRequestProcessors() {
        firstProcessor = tenure.clients();
    }

    @Override
    public long restoreFromSnapshot(InputStream snapshot) throws IOException {
        throw new Restore.NotLeaderException(self);
    }

    /** A request from an observer behind this server. */
    @Override
    void processObserverRequest(Request request) {
        if (request instanceof LearnerSyncRequest sync) {
            LongConsumer answer = durable -> sync.fh.queuePacket(new QuorumPacket(Leader.SYNC, durable, null, null));
            leader.relay(
                    SessionPackets.isForRead(sync.sessionId, sync.cxid)
                            ? forwarder -> forwarder.relayRead(answer)
                            : forwarder -> forwarder.relaySync(() -> answer.accept(0)));
        } else {
            Write write = new RequestWrite(tenure.database(), request);
            leader.relay(forwarder -> forwarder.relayWrite(write, request.cxid, request.getOwner()));
        }
    }

    @Override
    public File takeSnapshot(boolean force, boolean severe) throws IOException {
        return front.takeSnapshot();
    }

    @Override
    public void processConnectRequest(ServerCnxn connection, ConnectRequest request)
            throws IOException, ClientCnxnLimitException {
        front.connecting(request);
        super.processConnectRequest(connection, request);
    }

    @Override
    protected void revalidateSession(ServerCnxn connection, long session, int timeoutMillis) {
        front.resume(connection, session, timeoutMillis);
    }

    @Override
    protected RequestThrottler createRequestThrottler() {
        return new OrcaThrottler(this);
    }

    @Override
    public void enqueueRequest(Request request) {
        if (!front.submitDirectly(request)) {
            super.enqueueRequest(request);
        }
    }

    @Override
    public boolean shouldThrottle(long outstanding) {
        return front.shouldThrottle(outstanding);
    }

    @Override
    public void dumpMonitorValues(BiConsumer<String, Object> response) {
        super.dumpMonitorValues(response);
        front.describe(response);
    }

    @Override
    public OutputGate outputs() {
        return front.outputs();
    }
}
