package org.apache.zookeeper.server;

import dev.orca.server.config.OrcaConfig;
import dev.orca.server.replica.Front;
import dev.orca.server.replica.Replica;
import dev.orca.server.replica.Restore;
import dev.orca.server.replica.Standalone;
import dev.orca.server.request.Gated;
import dev.orca.server.request.OutputGate;
import dev.orca.server.storage.Storage;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.apache.zookeeper.proto.ConnectRequest;
import org.apache.zookeeper.server.persistence.FileTxnSnapLog;
import org.apache.zookeeper.server.util.JvmPauseMonitor;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;

/** ZooKeeper's standalone server, on Orca's core and storage. {@code ZooKeeperServerMain} is patched to make one. Internal to Orca. */
@NullMarked
final class OrcaStandaloneServer extends ZooKeeperServer implements Gated, Standalone.Seam {
    private final OrcaConfig config;
    private final Storage storage;
    private final Front front = new Front(this, () -> standalone().tenure());

    private volatile @Nullable Standalone standalone;

    private OrcaStandaloneServer(
            OrcaConfig config,
            Storage storage,
            JvmPauseMonitor pauses,
            int tickMillis,
            int minSessionMillis,
            int maxSessionMillis,
            int backlog,
            String initialConfig) {
        super(
                pauses,
                storage.snapLog(),
                tickMillis,
                minSessionMillis,
                maxSessionMillis,
                backlog,
                storage.database(),
                initialConfig);
        this.config = config;
        this.storage = storage;
    }

    /** Stands in for the constructor call. */
    static ZooKeeperServer create(
            JvmPauseMonitor pauses,
            FileTxnSnapLog stock,
            int tickMillis,
            int minSessionMillis,
            int maxSessionMillis,
            int backlog,
            @Nullable ZKDatabase none,
            String initialConfig)
            throws IOException {
        OrcaConfig config = OrcaConfig.fromSystemProperties();
        return new OrcaStandaloneServer(
                config,
                Replica.openStorage(stock, config),
                pauses,
                tickMillis,
                minSessionMillis,
                maxSessionMillis,
                backlog,
                initialConfig);
    }

    /** The first client port calls this, and then {@link #startup}. */
    @Override
    public void startdata() throws IOException, InterruptedException {
        ServerCnxnFactory port = serverCnxnFactory == null ? secureServerCnxnFactory : serverCnxnFactory;
        Standalone started = new Standalone(this, this, config, storage, OrcaFactory.loopsOf(List.of(port)));
        standalone = started;
        attach(port);
        started.load();
        loadData();
        createSessionTracker();
        started.serve();
    }

    @Override
    public void setSecureServerCnxnFactory(ServerCnxnFactory port) {
        super.setSecureServerCnxnFactory(port);
        if (standalone != null) {
            attach(port);
        }
    }

    /** Where no write is acknowledged early, a standalone server has nothing to hold back, and any factory will do. */
    private void attach(ServerCnxnFactory port) {
        if (port instanceof OrcaFactory || config.mode().writes().acknowledgesEarly()) {
            OrcaFactory.attach(port, standalone().replica());
        }
    }

    @Override
    protected void setupRequestProcessors() {
        firstProcessor = new RequestProcessor() {
            @Override
            public void processRequest(Request request) {
                standalone().submit(request);
            }

            @Override
            public void shutdown() {
                standalone().stop();
            }
        };
    }

    @Override
    public void startOver() {
        synchronized (outstandingChanges) {
            outstandingChanges.clear();
            outstandingChangesForPath.clear();
        }
        while (getInProcess() > 0) {
            decInProcess();
        }
        sessionTracker.shutdown();
        createSessionTracker();
        startSessionTracker();
        unregisterJMX();
        registerJMX();
    }

    @Override
    public void fail() {
        setState(State.ERROR);
    }

    @Override
    public boolean isRunning() {
        return super.isRunning() && standalone().isServing();
    }

    /** ZooKeeper takes one at each start, and Orca's storage has already seen to that. */
    @Override
    public @Nullable File takeSnapshot() throws IOException {
        return isRunning() ? super.takeSnapshot() : null;
    }

    @Override
    public long restoreFromSnapshot(InputStream snapshot) throws IOException {
        return new Restore(standalone().tenure()).onStandalone(snapshot, this::isRunning);
    }

    private Standalone standalone() {
        return Objects.requireNonNull(standalone, "the server has not started");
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
