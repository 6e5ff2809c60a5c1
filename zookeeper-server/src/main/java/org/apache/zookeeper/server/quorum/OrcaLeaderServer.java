package org.apache.zookeeper.server.quorum;

import dev.orca.server.engine.Restore;
import dev.orca.server.engine.Term;
import dev.orca.server.engine.Vitals;
import dev.orca.server.lead.Leading;
import dev.orca.server.request.Gated;
import dev.orca.server.request.Intake;
import dev.orca.server.request.OutputGate;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.function.BiConsumer;
import org.apache.zookeeper.proto.ConnectRequest;
import org.apache.zookeeper.server.ClientCnxnLimitException;
import org.apache.zookeeper.server.ContainerManager;
import org.apache.zookeeper.server.OrcaThrottler;
import org.apache.zookeeper.server.Request;
import org.apache.zookeeper.server.RequestThrottler;
import org.apache.zookeeper.server.ServerCnxn;
import org.apache.zookeeper.server.ZKDatabase;
import org.apache.zookeeper.server.persistence.FileTxnSnapLog;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;

/** The leader's server, on Orca's request path. Internal to Orca. */
@NullMarked
final class OrcaLeaderServer extends LeaderZooKeeperServer implements Gated {
    private final Intake intake = new Intake();
    private final Leading role;
    private final Term term;
    private @Nullable ContainerManager containers;

    OrcaLeaderServer(FileTxnSnapLog log, OrcaPeer peer, ZKDatabase database) throws IOException {
        super(log, peer, database);
        // Loads the tree, if a broken sync has cleared it.
        peer.getLastLoggedZxid();
        this.role = new Leading(peer.replica(), this);
        this.term = role.term();
    }

    Leading role() {
        return role;
    }

    @Override
    protected void setupRequestProcessors() {
        firstProcessor = term.requests();
        role.expireSessionsIfOwed();
        containers = new ContainerManager(
                getZKDatabase(),
                firstProcessor,
                Integer.getInteger("znode.container.checkIntervalMs", (int)
                        Duration.ofMinutes(1).toMillis()),
                Integer.getInteger("znode.container.maxPerMinute", 10_000),
                Long.getLong("znode.container.maxNeverUsedIntervalMs", 0));
        containers.start();
    }

    @Override
    protected synchronized void shutdownComponents() {
        if (containers != null) {
            containers.stop();
        }
        super.shutdownComponents();
    }

    /** ZooKeeper takes one at each election, of a tree that no quorum has accepted yet. */
    @Override
    public @Nullable File takeSnapshot() throws IOException {
        return isRunning() ? super.takeSnapshot() : null;
    }

    @Override
    public File takeSnapshot(boolean force, boolean severe) throws IOException {
        return term.snapshots().take();
    }

    @Override
    public long restoreFromSnapshot(InputStream snapshot) throws IOException {
        return new Restore(term, this).onLeader(snapshot);
    }

    @Override
    public void processConnectRequest(ServerCnxn connection, ConnectRequest request)
            throws IOException, ClientCnxnLimitException {
        term.resumptions().connecting(connection, request);
        super.processConnectRequest(connection, request);
    }

    @Override
    protected void revalidateSession(ServerCnxn connection, long session, int timeout) {
        role.resumeHere(connection, session, timeout);
    }

    @Override
    public void finishSessionInit(ServerCnxn connection, boolean valid) {
        term.resumptions().validated(connection, valid, verdict -> super.finishSessionInit(connection, verdict));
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
        return intake.shouldThrottle(this, term.requests(), outstanding);
    }

    @Override
    public void dumpMonitorValues(BiConsumer<String, Object> response) {
        super.dumpMonitorValues(response);
        Vitals.of(term.replica()).forEach(response);
    }

    @Override
    public OutputGate outputs() {
        return term.outputs();
    }
}
