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
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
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
    private boolean awaitsSecurePort;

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
            String initialConfig,
            ServerConfig ports)
            throws IOException {
        Standalone.checkHasSnapshot(stock);
        OrcaConfig config = OrcaConfig.fromSystemProperties();
        OrcaStandaloneServer server = new OrcaStandaloneServer(
                config,
                Replica.openStorage(stock, config),
                pauses,
                tickMillis,
                minSessionMillis,
                maxSessionMillis,
                backlog,
                initialConfig);
        server.awaitsSecurePort = ports.getClientPortAddress() != null && ports.getSecureClientPortAddress() != null;
        return server;
    }

    /** The first client port calls this, and then {@link #startup}. Both wait for the second, whose loops need lanes too. */
    @Override
    public void startdata() throws IOException, InterruptedException {
        if (awaitsSecurePort) {
            return;
        }
        List<ServerCnxnFactory> ports = Stream.of(serverCnxnFactory, secureServerCnxnFactory)
                .filter(Objects::nonNull)
                .toList();
        Standalone started = new Standalone(this, this, config, storage, OrcaFactory.loopsOf(ports));
        standalone = started;
        for (ServerCnxnFactory port : ports) {
            // Where no write is acknowledged early, there is nothing to hold back, and any factory will do.
            if (port instanceof OrcaFactory || config.mode().writes().acknowledgesEarly()) {
                OrcaFactory.attach(port, started.replica());
            }
        }
        started.load();
        loadData();
        createSessionTracker();
        started.serve();
    }

    @Override
    public synchronized void startup() {
        if (!awaitsSecurePort) {
            super.startup();
        }
    }

    @Override
    public void setSecureServerCnxnFactory(ServerCnxnFactory port) {
        super.setSecureServerCnxnFactory(port);
        if (awaitsSecurePort) {
            awaitsSecurePort = false;
            try {
                startdata();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new IllegalStateException("interrupted during the start", e);
            }
            startup();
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
        Request forgotten = new Request(null, 0, 0, 0, null, null);
        forgotten.setLargeRequestSize(getLargeRequestBytes());
        requestFinished(forgotten);
        // Both hold on to the tree that they were made for.
        unregisterJMX();
        registerJMX();
        unregisterMetrics();
        registerMetrics();
    }

    @Override
    public void expireSessionsAgain() {
        startSessionTracker();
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
        if (!front.isOfThisRole(connection)) {
            throw new ServerCnxn.CloseRequestException(
                    "it came before the server began to serve", ServerCnxn.DisconnectReason.SERVER_SHUTDOWN);
        }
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
    public @Nullable OutputGate outputs() {
        return isRunning() ? front.outputs() : null;
    }
}
