package dev.orca.server.replica;

import dev.orca.cad.ReadRule;
import dev.orca.core.Log;
import dev.orca.core.StepDown;
import dev.orca.core.Surroundings;
import dev.orca.core.lane.Lanes;
import dev.orca.core.role.Condition;
import dev.orca.core.role.Role;
import dev.orca.core.role.ServingRole;
import dev.orca.core.wire.Secret;
import dev.orca.server.engine.Chores;
import dev.orca.server.engine.Clock;
import dev.orca.server.engine.Engine;
import dev.orca.server.journal.ThreadedLog;
import dev.orca.server.lane.Clients;
import dev.orca.server.link.Handshake;
import dev.orca.server.link.SocketLink;
import dev.orca.server.txn.ServerDatabase;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import org.apache.zookeeper.server.ServerMetrics;
import org.apache.zookeeper.server.ZooKeeperServer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One role of the core on this server, with its engine, its log's threads and its lanes, from their start to their end. */
public final class Tenure {
    private static final Logger LOG = LoggerFactory.getLogger(Tenure.class);
    private static final long HOUSEKEEPING_NANOS = 1_000_000_000;
    private static final long STUCK_NANOS = 2_000_000_000;

    private final Replica replica;
    private final ZooKeeperServer server;
    private final boolean leads;
    private final Engine engine;
    private final Chores chores;
    private final ServerDatabase database;
    private final RoleSelf self;
    private final Surroundings around;
    private final Snapshots snapshots;
    private final Set<SocketLink> links = ConcurrentHashMap.newKeySet();

    private volatile @Nullable Role role;
    private volatile @Nullable Clients clients;

    // Written under this object's monitor.
    private volatile @Nullable ThreadedLog log;
    private volatile long closedAt;

    /** Owned by the thread that does the chores. */
    private long keepHouseAt;

    /** @param onProposed hears the size of each transaction that this server makes */
    public Tenure(Replica replica, ZooKeeperServer server, boolean leads, IntConsumer onProposed) {
        this.replica = replica;
        this.server = server;
        this.leads = leads;
        this.engine = new Engine(replica.loops().core(), this::failed);
        this.chores = new Chores(engine);
        this.database = new ServerDatabase(
                server, replica.config().mode(), replica.config().durablePaths(), leads, onProposed);
        this.self = new RoleSelf(
                replica,
                replica.carrier().connectionsOf(this::clients, replica.peer().tick()));
        this.around = new Surroundings(replica.settings(), engine, self, database);
        this.snapshots = new Snapshots(replica, engine, this::role);
    }

    /** The engine owns the role from here on. It runs no burst before {@link #start}. */
    public void take(Role next) {
        role = next;
    }

    public void start() {
        engine.start(anyRole()::burst);
    }

    /** Starts to log after a zxid that is on disk. */
    public synchronized Log openLog(long epochStart, long onDisk) {
        if (closedAt != 0) {
            throw new StepDown("the role has ended");
        }
        ThreadedLog opened = new ThreadedLog(replica, epochStart, onDisk, engine::wake, snapshots::startInBackground);
        log = opened;
        return opened;
    }

    /** The tree must stand still meanwhile. */
    public synchronized Lanes openLanes(ReadRule reads) {
        if (closedAt != 0) {
            throw new StepDown("the role has ended");
        }
        Clients.Context context = new Clients.Context(
                server, database, engine, this::role, reads, leads, replica.readCounts(), replica.queries());
        Clients opened = new Clients(context, replica.loops().clients(), this::close);
        clients = opened;
        return opened.lanes();
    }

    /** Takes over the connections that were carried out of the last role. The server must have been given its ports. */
    public void claimCarried() {
        engine.post(() -> replica.carrier().claimFor(clients()));
    }

    /** The link ends with the role. */
    public SocketLink link(Handshake connection) throws IOException {
        SocketLink link = connection.toLink(engine);
        links.add(link);
        link.onClose(reason -> links.remove(link));
        if (engine.stopped()) {
            link.close("this server has left its role");
        }
        return link;
    }

    /** Does what the role needs done that may block, for a while. Returns false once the role has ended. */
    public boolean work(long waitMillis) throws InterruptedException {
        chores.doNext(waitMillis);
        if (log != null && !engine.stopped() && Clock.now() >= keepHouseAt) {
            keepHouseAt = Clock.now() + HOUSEKEEPING_NANOS;
            replica.keepHouse();
        }
        return !engine.stopped();
    }

    /** Works until the role has ended, or the condition no longer holds. */
    public void workWhile(BooleanSupplier condition) throws InterruptedException {
        long waitMillis = Math.max(1, replica.peer().tick().toMillis() / 2);
        boolean goesOn = true;
        while (goesOn) {
            goesOn = work(waitMillis) && condition.getAsBoolean();
        }
    }

    /** Gives up the lease or the lead before a clean stop. The result is complete once the others have heard of it. */
    public CompletableFuture<Boolean> leave() {
        Role leaving = role;
        if (leaving == null) {
            return CompletableFuture.completedFuture(true);
        }
        engine.execute(leaving::leave);
        return engine.ended().thenApply(ended -> true);
    }

    /** Closes the connections to other servers, and then {@link #end}s. A second caller waits for the first. */
    public void close() {
        engine.stop();
        synchronized (this) {
            links.forEach(link -> link.close("this server has left its role"));
            end();
        }
    }

    /** Stops, sends the clients away, forces the log and clears the marker. */
    synchronized void end() {
        if (closedAt != 0) {
            return;
        }
        engine.stop();
        closedAt = Clock.now();
        // Beside the flush, which races the next power cut but may also hang.
        CompletableFuture<?> dismissal = CompletableFuture.runAsync(this::dismissClients, Replica::inBackground);
        // An interrupt, as at shutdown, would close the files under the last flush.
        boolean interrupted = Thread.interrupted();
        try {
            settleLog();
        } catch (IOException | UncheckedIOException e) {
            replica.diskFailed(e);
        } finally {
            dismissal.join();
            replica.ended(this, closedAt);
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private void settleLog() throws IOException {
        ThreadedLog opened = log;
        if (opened != null) {
            opened.stopThreads();
            if (!replica.hasFailed()) {
                opened.settle();
            }
        }
    }

    private void dismissClients() {
        try {
            replica.peer().dismissClients();
        } catch (RuntimeException e) {
            LOG.warn("Could not close every client connection", e);
        }
        Optional.ofNullable(clients).ifPresent(Clients::close);
    }

    /** Whether the role is over, and its last flush is taking long. */
    boolean stuckClosing() {
        return closedAt != 0 && Clock.now() - closedAt > STUCK_NANOS;
    }

    private void failed(Throwable cause) {
        if (cause instanceof StepDown) {
            LOG.info("Leaving this role: {}", cause.getMessage());
        } else {
            LOG.error("Leaving this role after an error", cause);
            ServerMetrics.getMetrics().UNRECOVERABLE_ERROR_COUNT.add(1);
        }
        // The thread that does the chores would, but it may be waiting for the disk.
        Replica.inBackground(this::close);
    }

    /** What this server shares with its leader and that one's other learners, if anything. */
    public Optional<Secret> secret() {
        return replica.secrets().inForce(leads);
    }

    /** Whether the core has been given its role, and has not left it. */
    public boolean isRunning() {
        return role != null && !engine.stopped();
    }

    /** From the end of its sync on. */
    boolean isLogging() {
        return log != null && !engine.stopped();
    }

    public boolean leads() {
        return leads;
    }

    /** Empty unless the role serves. */
    Optional<Condition> condition() {
        Role current = role;
        return current == null ? Optional.empty() : engine.ask(current::condition);
    }

    /** How far the role knows the history to be durable. Any thread may ask. */
    long durableZxid() {
        return self.durableZxid();
    }

    /** Only the engine's loop may call it. */
    public ServingRole role() {
        return (ServingRole) anyRole();
    }

    /** The same, also on a witness. */
    public Role anyRole() {
        return Objects.requireNonNull(role, "the role has not begun");
    }

    public Clients clients() {
        return Objects.requireNonNull(clients, "the role does not serve yet");
    }

    public Replica replica() {
        return replica;
    }

    public Engine engine() {
        return engine;
    }

    public Chores chores() {
        return chores;
    }

    public ServerDatabase database() {
        return database;
    }

    public Surroundings surroundings() {
        return around;
    }

    public Snapshots snapshots() {
        return snapshots;
    }
}
