package dev.orca.server.engine;

import dev.orca.cad.LeaseClock;
import dev.orca.cad.ReadGate;
import dev.orca.cad.ReadRule;
import dev.orca.server.request.ClientRequests;
import dev.orca.server.request.Footprints;
import dev.orca.server.request.OutputGate;
import dev.orca.server.request.Resumptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.apache.zookeeper.server.ExitCode;
import org.apache.zookeeper.server.ServerMetrics;
import org.apache.zookeeper.server.quorum.QuorumZooKeeperServer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One server's time in one role: the parts that leading and following share. Guarded by its engine. */
public final class Term {
    private static final Logger LOG = LoggerFactory.getLogger(Term.class);
    private static final long CHORES_NANOS = 1_000_000_000;
    private static final long STUCK_NANOS = 2_000_000_000;

    private final Replica replica;
    private final QuorumZooKeeperServer server;
    private final Role role;
    private final Engine engine;
    private final ReadGate gate;
    private final OutputGate outputs;
    private final ClientRequests requests;
    private final Resumptions resumptions;
    private final Snapshots snapshots;
    private final LeaseClock leaseClock = new LeaseClock(Clock.now(), System.currentTimeMillis());
    /** Logged and not yet applied. */
    private final ArrayDeque<Proposal> pending = new ArrayDeque<>();

    private @Nullable Journal journal;
    private long flushThrough;
    private long choresAt;
    /** Written under this object's monitor. */
    private volatile long closedAt;

    public Term(Replica replica, QuorumZooKeeperServer server, Role role, ReadRule reads, boolean leads) {
        this.replica = replica;
        this.server = server;
        this.role = role;
        this.engine = new Engine(replica.loop(), this::failed);
        this.gate = new ReadGate(reads, leads, server.getLastProcessedZxid());
        this.outputs = new OutputGate(engine, gate);
        this.requests = new ClientRequests(this, server, role, leads);
        this.resumptions = new Resumptions(server, engine, gate);
        this.snapshots = new Snapshots(this);
    }

    /** Starts to log after a zxid that is on disk. Call it under the engine's lock. */
    public void openJournal(long epochStart, long onDisk) {
        journal = new Journal(replica, engine, epochStart, onDisk);
    }

    public void log(Proposal proposal) throws IOException {
        journal().append(proposal.zxid(), proposal.bytes());
        if (gate.gated()) {
            gate.received(proposal.zxid(), Footprints.ofChange(proposal.request(), proposal.bytes().length));
        }
        pending.add(proposal);
    }

    /** The next proposal to apply, if it is at or below the zxid. */
    public @Nullable Proposal nextThrough(long zxid) {
        Proposal next = pending.peek();
        return next != null && next.zxid() <= zxid ? next : null;
    }

    /** Applies the next proposal, and answers its client if that is here. */
    public void applyNext() {
        requests.apply(pending.remove().request());
    }

    public Iterable<Proposal> pending() {
        return pending;
    }

    public boolean hasPending() {
        return !pending.isEmpty();
    }

    /** Runs the reads and releases the replies that no longer have to wait. */
    public void serveWaiting() {
        requests.runReady();
        resumptions.answerReady();
        outputs.release();
    }

    /** Call it in every burst, and so at least once a second. */
    public void keepHouse(long now) {
        snapshots.startIfDue();
        if (now >= choresAt) {
            choresAt = now + CHORES_NANOS;
            replica.lowerSavedRemoval();
            // Given by mistake to a server that has a leader, it would lie in wait for the next power loss.
            if (replica.recovery().acceptsLoss()) {
                replica.inBackground(() -> replica.recovery().withdrawConsent());
            }
        }
    }

    /** The time for all that concerns a lease. Call it under the engine's lock. */
    public long leaseTime() {
        return leaseClock.now(Clock.now(), System.currentTimeMillis());
    }

    /** See {@link LeaseClock#slip}. */
    public long clockSlip() {
        return leaseClock.slip();
    }

    /** A zxid that this server needs on its own disk. */
    public long flushThrough() {
        return flushThrough;
    }

    /** Waits until the zxid is durable and in this server's forced log. Returns false if the role ends first. */
    boolean awaitDurableHere(long zxid) throws InterruptedException {
        engine.run(() -> {
            flushThrough = Math.max(flushThrough, zxid);
            gate.demand(zxid);
            engine.wake();
        });
        return engine.await(
                () -> journal != null
                        && gate.durable() >= zxid
                        && journal.progress().persisted() >= zxid,
                Long.MAX_VALUE);
    }

    /** Stops, sends the clients away, forces the log and clears the marker. A second caller waits for the first. */
    public synchronized void close() {
        if (closedAt != 0) {
            return;
        }
        closedAt = Clock.now();
        engine.stop();
        // Beside the flush, which races the next power cut but may also hang.
        CompletableFuture<?> dismissal = CompletableFuture.runAsync(this::dismissClients, replica::inBackground);
        // An interrupt, as at shutdown, would close the files under the last flush.
        boolean interrupted = Thread.interrupted();
        try {
            if (journal != null) {
                journal.close();
            }
        } catch (IOException | UncheckedIOException e) {
            replica.diskFailed(e);
        } finally {
            dismissal.join();
            replica.ended(role);
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private void dismissClients() {
        try {
            replica.peer().setZooKeeperServer(null);
            replica.peer().closeAllConnections();
        } catch (RuntimeException e) {
            LOG.warn("Could not close every client connection", e);
        }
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
        server.getZooKeeperServerListener().notifyStopping("orca-engine", ExitCode.UNEXPECTED_ERROR.getValue());
        replica.inBackground(role::close);
    }

    public Replica replica() {
        return replica;
    }

    public Engine engine() {
        return engine;
    }

    public ReadGate gate() {
        return gate;
    }

    public OutputGate outputs() {
        return outputs;
    }

    public ClientRequests requests() {
        return requests;
    }

    public Resumptions resumptions() {
        return resumptions;
    }

    public Snapshots snapshots() {
        return snapshots;
    }

    public Journal journal() {
        return Objects.requireNonNull(journal, "the journal is not open");
    }

    long persisted() {
        return journal == null ? gate.applied() : journal.progress().persisted();
    }

    /** Ends a role on purpose. */
    public static final class StepDown extends IOException {
        private static final long serialVersionUID = 1;

        public StepDown(String reason) {
            super(reason);
        }
    }
}
