package org.apache.zookeeper.server.quorum;

import dev.orca.server.replica.Front;
import dev.orca.server.replica.Restore;
import dev.orca.server.replica.Tenure;
import dev.orca.server.request.Gated;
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
    private final Tenure tenure;
    private final Front front;
    private @Nullable ContainerManager containers;

    OrcaLeaderServer(FileTxnSnapLog log, OrcaPeer peer, ZKDatabase database) throws IOException {
        super(log, peer, database);
        // Loads the tree, if a broken sync has cleared it.
        peer.getLastLoggedZxid();
        this.tenure = new Tenure(peer.replica(), this, true, this::noteProposal);
        this.front = new Front(this, () -> tenure);
    }

    Tenure tenure() {
        return tenure;
    }

    private void noteProposal(int bytes) {
        Leader leader = getLeader();
        if (leader != null) {
            leader.getProposalStats().setLastBufferSize(bytes);
        }
    }

    /** One of ZooKeeper's own threads has died. */
    boolean hasFailed() {
        return state == State.ERROR;
    }

    @Override
    protected void setupRequestProcessors() {
        firstProcessor = tenure.clients();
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
    public long restoreFromSnapshot(InputStream snapshot) throws IOException {
        return new Restore(tenure).onLeader(snapshot, self);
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
