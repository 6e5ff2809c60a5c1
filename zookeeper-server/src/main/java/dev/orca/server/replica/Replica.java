package dev.orca.server.replica;

import dev.orca.cad.Mode;
import dev.orca.core.Settings;
import dev.orca.core.wire.Hello;
import dev.orca.server.carry.Carrier;
import dev.orca.server.config.OrcaConfig;
import dev.orca.server.engine.Clock;
import dev.orca.server.engine.Engine;
import dev.orca.server.engine.Threads;
import dev.orca.server.journal.ThreadedLog;
import dev.orca.server.lane.ReadCounts;
import dev.orca.server.query.IndexKeeper;
import dev.orca.server.query.Queries;
import dev.orca.server.recovery.FloorFile;
import dev.orca.server.recovery.Recovery;
import dev.orca.server.recovery.RosterFile;
import dev.orca.server.repair.Healer;
import dev.orca.server.storage.Storage;
import dev.orca.server.storage.folder.DataFolder;
import dev.orca.server.storage.log.LogWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.zookeeper.server.ExitCode;
import org.apache.zookeeper.server.persistence.FileTxnSnapLog;
import org.apache.zookeeper.util.ServiceUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What one server keeps from role to role. Any thread may use it. */
public final class Replica implements ThreadedLog.Owner {
    private static final Logger LOG = LoggerFactory.getLogger(Replica.class);

    /** How long a server that stops waits for its farewell to be taken. */
    private static final long FAREWELL_MILLIS = 750;

    private final Peer peer;
    private final OrcaConfig config;
    private final Storage storage;
    private final Loops loops;
    private final Recovery recovery;
    private final RosterFile roster;
    private final FloorFile floor;
    private final PastLeases leases;
    private final LineageKeeper lineage;
    private final Queries queries;
    private final Secrets secrets = new Secrets();
    private final ReadCounts readCounts = new ReadCounts();
    private final Carrier carrier = new Carrier(this::isOut);
    private final AtomicReference<@Nullable Tenure> tenure = new AtomicReference<>();
    private final AtomicBoolean failed = new AtomicBoolean();
    private final AtomicBoolean restoring = new AtomicBoolean();
    private final CountDownLatch released = new CountDownLatch(1);

    private volatile boolean stopping;
    private volatile boolean wantsSnapshot;
    private volatile @Nullable String waiting;
    private volatile @Nullable Healer healer;

    public Replica(Peer peer, OrcaConfig config, Storage storage, Loops loops) throws IOException {
        this.peer = peer;
        this.config = config;
        this.storage = storage;
        this.loops = loops;
        this.recovery = new Recovery(storage, config.runDir());
        this.roster = new RosterFile(storage.sideDir());
        this.floor = new FloorFile(storage.sideDir());
        this.leases = new PastLeases(storage.sideDir(), this::ownRemovalNanos);
        this.lineage = new LineageKeeper(this, storage);
        this.queries = new Queries(new IndexKeeper(
                peer::id, config.indexMemoryBytes(), () -> storage.tree().live(), this::hasSyncedRole));
    }

    /** In the place of ZooKeeper's own, on the same folders. */
    public static Storage openStorage(FileTxnSnapLog stock, OrcaConfig config) throws IOException {
        boolean unforced = System.getProperty("zookeeper.forceSync", "yes").equals("no");
        boolean stockMode = config.mode().equals(Mode.STOCK);
        if (unforced && !stockMode) {
            LOG.warn(
                    "Ignoring forceSync=no: mode {} decides when to flush",
                    config.mode().name());
        }
        if (config.mode().weak()) {
            LOG.warn(
                    "Mode {} is unsafe: clients can read writes that are then lost",
                    config.mode().name());
        }
        DataFolder folder = new DataFolder(
                stock.getSnapDir().getParentFile().toPath(),
                stock.getDataLogDir().getParentFile().toPath(),
                config.witness());
        return Storage.open(folder, !(unforced && stockMode), config.runDir());
    }

    Settings settings() {
        long backlog = config.maxBacklogBytes();
        return new Settings(
                peer.id(),
                config.mode(),
                config.leaseTimes(),
                peer.tick(),
                peer.initTicks(),
                peer.syncTicks(),
                backlog,
                Math.min(2 * backlog, Runtime.getRuntime().maxMemory() / 16));
    }

    /** Keeps a server that has said farewell, or whose disk has failed, from taking a new role before it is shut down. */
    public void awaitTurn() {
        if (isOut()) {
            try {
                released.await();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** The server around it has shut down. */
    public void release() {
        loops.close();
        released.countDown();
    }

    /** Whether its storage is closed or in doubt, or soon will be. */
    public boolean isOut() {
        return stopping || hasFailed();
    }

    public void begin(Tenure next) throws IOException {
        tenure.set(next);
        if (isOut()) {
            next.close();
            throw new IOException("the server is stopping");
        }
    }

    void ended(Tenure last, long time) {
        if (last.equals(tenure.get())) {
            leases.roleEnded(time);
            lineage.note(last);
            tenure.compareAndSet(last, null);
        }
    }

    /** Null while the server neither leads, follows nor observes. */
    public @Nullable Tenure tenure() {
        return tenure.get();
    }

    /** A failure is final: a second try would find a renamed file in order, and skip the fsync that it lacks. */
    public void write(Engine.Step change) throws IOException {
        if (hasFailed()) {
            throw new IOException("an earlier write to disk failed");
        }
        try {
            change.run();
        } catch (IOException | UncheckedIOException e) {
            throw diskFailed(e);
        }
    }

    /** Once a second while the server has a leader. */
    void keepHouse() {
        queries.keeper().startIfDeclared();
        try {
            leases.forgetThoseOver();
            floor.save();
        } catch (IOException e) {
            diskFailed(e);
        }
        // Given by mistake to a server that has a leader, it would lie in wait for the next power loss.
        if (recovery.acceptsLoss()) {
            recovery.withdrawConsent();
        }
    }

    /** The clean stop: hands the lease or the lead over, flushes, and clears the marker. */
    public void stop() {
        stopping = true;
        Optional.ofNullable(healer).ifPresent(Healer::close);
        queries.keeper().close();
        Tenure current = tenure.get();
        if (current != null && !hasFailed()) {
            current.leave()
                    .completeOnTimeout(false, FAREWELL_MILLIS, TimeUnit.MILLISECONDS)
                    .join();
            current.close();
        }
        if (!hasFailed()) {
            leases.close();
            try (storage) {
                roster.save();
                floor.close();
            } catch (IOException e) {
                LOG.error("Could not save everything before the stop", e);
            }
        }
    }

    /** Exits the process: after a failed write or flush, nobody knows what the disk holds. */
    @Override
    public IOException diskFailed(Exception cause) {
        if (failed.compareAndSet(false, true)) {
            recovery.eraseRunNote();
            storage.doubtPageCache();
            LOG.error("Stopping, because a write to disk failed: {}", cause.toString(), cause);
            inBackground(() -> {
                Tenure current = tenure.get();
                if (current != null) {
                    current.engine().stop();
                }
                ServiceUtils.requestSystemExit(ExitCode.UNEXPECTED_ERROR.getValue());
                peer.shutDown();
            });
        }
        return new IOException("a write to disk failed", cause);
    }

    boolean hasFailed() {
        return failed.get();
    }

    /** For rare work that may block. */
    static void inBackground(Runnable work) {
        Threads.once("orca-background", work);
    }

    /** A leader names its own leases only, or an old setting would go round for ever. */
    Hello hello(boolean leads) {
        return new Hello(
                config.mode(),
                recovery.standing(),
                false,
                wantsSnapshot,
                leads ? ownRemovalNanos() : leases.removalNanos(),
                roster.get(),
                Optional.of(lineage.get()),
                tenure.get() == null ? Clock.now() - leases.roleEndedAt() : 0,
                true,
                leads ? Optional.of(secrets.own()) : Optional.empty(),
                OptionalLong.of(knownFloor()),
                Optional.empty());
    }

    /** A server without an ensemble's id may have been emptied, and its floor be of another history. */
    long knownFloor() {
        return lineage.get().id().exists() ? floor.get() : 0;
    }

    /** A leader grants leases whatever its own mode, and none outlasts its own. */
    private long ownRemovalNanos() {
        Map<Long, Mode> modes = roster.get().modes();
        boolean leased = config.mode().leased()
                || peer.voters().stream()
                        .anyMatch(voter -> modes.getOrDefault(voter, Mode.STOCK).leased());
        return leased ? config.leaseTimes().removal().toNanos() : 0;
    }

    void wantSnapshot(boolean wanted) {
        wantsSnapshot = wanted;
    }

    public void showWaiting(@Nullable String reason) {
        if (reason != null && !reason.equals(waiting)) {
            LOG.warn("{}", reason);
        }
        waiting = reason;
    }

    public @Nullable String waiting() {
        Tenure ending = tenure.get();
        if (ending != null && ending.stuckClosing()) {
            return "this server has left its role, and waits for its disk to finish a flush";
        }
        Healer current = healer;
        return current == null ? waiting : current.gate().waiting().orElse(waiting);
    }

    public void setHealer(Healer started) {
        healer = started;
    }

    @Nullable
    Healer healer() {
        return healer;
    }

    @Override
    public LogWriter log() {
        return storage.log();
    }

    @Override
    public Duration flushInterval() {
        return config.flushInterval();
    }

    @Override
    public Recovery recovery() {
        return recovery;
    }

    AtomicBoolean restoring() {
        return restoring;
    }

    private boolean hasSyncedRole() {
        Tenure current = tenure.get();
        return current != null && current.isLogging();
    }

    Queries queries() {
        return queries;
    }

    Secrets secrets() {
        return secrets;
    }

    public Peer peer() {
        return peer;
    }

    Loops loops() {
        return loops;
    }

    public Carrier carrier() {
        return carrier;
    }

    public ReadCounts readCounts() {
        return readCounts;
    }

    public OrcaConfig config() {
        return config;
    }

    public Storage storage() {
        return storage;
    }

    FloorFile floor() {
        return floor;
    }

    public RosterFile roster() {
        return roster;
    }

    public PastLeases leases() {
        return leases;
    }

    public LineageKeeper lineage() {
        return lineage;
    }
}
