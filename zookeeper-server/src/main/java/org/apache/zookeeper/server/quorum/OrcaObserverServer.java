package org.apache.zookeeper.server.quorum;

import dev.orca.server.engine.Restore;
import dev.orca.server.engine.Vitals;
import dev.orca.server.follow.LeaderSession;
import dev.orca.server.request.Gated;
import dev.orca.server.request.Intake;
import dev.orca.server.request.OutputGate;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.BiConsumer;
import org.apache.zookeeper.proto.ConnectRequest;
import org.apache.zookeeper.server.ClientCnxnLimitException;
import org.apache.zookeeper.server.OrcaThrottler;
import org.apache.zookeeper.server.Request;
import org.apache.zookeeper.server.RequestThrottler;
import org.apache.zookeeper.server.ServerCnxn;
import org.apache.zookeeper.server.ZKDatabase;
import org.apache.zookeeper.server.persistence.FileTxnSnapLog;
import org.jspecify.annotations.NullMarked;

/** An observer's server, on Orca's request path. Internal to Orca. */
@NullMarked
final class OrcaObserverServer extends ObserverZooKeeperServer implements Gated {
    private final Intake intake = new Intake();
    private final LeaderSession session;

    OrcaObserverServer(FileTxnSnapLog log, OrcaPeer peer, ZKDatabase database) throws IOException {
        super(log, peer, database);
        this.session = new LeaderSession(peer.replica(), this, true);
    }

    LeaderSession session() {
        return session;
    }

    @Override
    protected void setupRequestProcessors() {
        firstProcessor = session.role().term().requests();
    }

    @Override
    public File takeSnapshot(boolean force, boolean severe) throws IOException {
        return session.role().term().snapshots().take();
    }

    @Override
    public long restoreFromSnapshot(InputStream snapshot) throws IOException {
        return new Restore(session.role().term(), this).onLearner(snapshot);
    }

    @Override
    public void processConnectRequest(ServerCnxn connection, ConnectRequest request)
            throws IOException, ClientCnxnLimitException {
        session.role().term().resumptions().connecting(connection, request);
        super.processConnectRequest(connection, request);
    }

    @Override
    public void finishSessionInit(ServerCnxn connection, boolean valid) {
        session.role()
                .term()
                .resumptions()
                .validated(connection, valid, verdict -> super.finishSessionInit(connection, verdict));
    }

    @Override
    protected RequestThrottler createRequestThrottler() {
        return new OrcaThrottler(this);
    }

    @Override
    public void enqueueRequest(Request request) {
        if (!intake.submitDirectly(this, request)) {
            super.enqueueRequest(request);
        }
    }

    @Override
    public boolean shouldThrottle(long outstanding) {
        return intake.shouldThrottle(this, session.role().term().requests(), outstanding);
    }

    @Override
    public void dumpMonitorValues(BiConsumer<String, Object> response) {
        super.dumpMonitorValues(response);
        Vitals.of(session.role().term().replica()).forEach(response);
    }

    @Override
    public OutputGate outputs() {
        return session.role().term().outputs();
    }
}
