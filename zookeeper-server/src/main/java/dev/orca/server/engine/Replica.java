package dev.orca.server.engine;

import dev.orca.cad.EarlierLeases;
import dev.orca.cad.Mode;
import dev.orca.core.wire.Hello;
import dev.orca.server.config.OrcaConfig;
import dev.orca.server.recovery.Recovery;
import dev.orca.server.recovery.RemovalFile;
import dev.orca.server.recovery.RosterFile;
import dev.orca.server.repair.Healer;
import dev.orca.server.storage.Storage;
import io.netty.channel.EventLoop;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import org.apache.zookeeper.server.ExitCode;
import org.apache.zookeeper.server.quorum.QuorumPeer;
import org.apache.zookeeper.server.util.ZxidUtils;
import org.apache.zookeeper.util.ServiceUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What one server keeps from role to role. Any thread may use it. */
public final class Replica {
    private static final Logger LOG = LoggerFactory.getLogger(Replica.class);

    /** A leader that stopped cleanly, and so holds no lease from its epoch. */
    public record Farewell(long server, long epoch) {}

    private final QuorumPeer peer;
    private final OrcaConfig config;
    private final Storage storage;
    private final EventLoop loop;
    private final Recovery recovery;
    private final RosterFile roster;
    private final RemovalFile removalFile;
    private final LineageKeeper lineage;
    private final AtomicReference<@Nullable Role> role = new AtomicReference<>();
    private final EarlierLeases earlierLeases = new EarlierLeases();
    private final AtomicBoolean failed = new AtomicBoolean();
    private final CountDownLatch released = new CountDownLatch(1);
    private final LongAdder reads = new LongAdder();
    private final LongAdder readsHeld = new LongAdder();

    private volatile long configChangedAt = Long.MIN_VALUE / 2;
    private volatile long roleEndedAt = Clock.now();
    private volatile boolean stopping;
    private volatile boolean wantsSnapshot;
    private volatile @Nullable Farewell farewell;
    private volatile @Nullable String waiting;
    private volatile @Nullable Healer healer;

    public Replica(QuorumPeer peer, OrcaConfig config, Storage storage, EventLoop loop) throws IOException {
        this.peer = peer;
        this.config = config;
        this.storage = storage;
        this.loop = loop;
        this.recovery = new Recovery(storage, config.runDir());
        this.roster = new RosterFile(storage.sideDir());
        this.removalFile = new RemovalFile(storage.sideDir());
        earlierLeases.following(removalFile.savedNanos());
        earlierLeases.left(Clock.now());
        this.lineage = new LineageKeeper(this, storage);
        if (peer.isReconfigEnabled()) {
            // For all this process knows, the voters changed just before it started.
            configChangedAt = Clock.now();
        }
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

    public void release() {
        released.countDown();
    }

    private boolean isOut() {
        return stopping || hasFailed();
    }

    /** Keeps a server whose storage is closed, or in doubt, from joining a leader. */
    public void checkNotStopping() throws IOException {
        if (isOut()) {
            throw new IOException("the server is stopping");
        }
    }

    public void begin(Role next) throws IOException {
        role.set(next);
        if (isOut()) {
            next.close();
            throw new IOException("the server is stopping");
        }
    }

    /** A failure is final: a second try would find a renamed file in order, and skip the fsync that it lacks. */
    public void storeEpoch(boolean current, long epoch) throws IOException {
        if (hasFailed()) {
            throw new IOException("an earlier write to disk failed");
        }
        try {
            if (!current) {
                storage.storeAcceptedEpoch(epoch);
            } else if (epoch == 0 && storage.currentEpoch() == 0) {
                // A first start only creates the files. Joining an epoch would use the initialize file up before any
                // vote.
                storage.storeAcceptedEpoch(storage.acceptedEpoch());
            } else {
                storage.storeCurrentEpoch(epoch);
            }
        } catch (IOException e) {
            throw diskFailed(e);
        }
    }

    /** After a sync that broke off: the log must be forced before this server votes with it. */
    public void settleLog() {
        if (isOut()) {
            return;
        }
        boolean interrupted = Thread.interrupted();
        try {
            storage.log().force();
            long epoch = ZxidUtils.getEpochFromZxid(storage.database().getDataTreeLastProcessedZxid());
            if (storage.database().isInitialized()
                    && epoch > peer.getCurrentEpoch()
                    && epoch <= peer.getAcceptedEpoch()) {
                // A log with a transaction of an epoch has all of that epoch's history before it.
                peer.setCurrentEpoch(epoch);
            }
        } catch (IOException | UncheckedIOException e) {
            diskFailed(e);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    void ended(Role last) {
        roleEndedAt = Clock.now();
        earlierLeases.left(Clock.now());
        lineage.note(last);
        role.compareAndSet(last, null);
    }

    public @Nullable Role role() {
        return role.get();
    }

    /** The clean stop: hands the lease back, flushes, and clears the marker. */
    public void stop() {
        stopping = true;
        if (healer != null) {
            healer.close();
        }
        Role current = role.get();
        if (current != null && !hasFailed()) {
            try {
                current.sayFarewell();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
            current.close();
        }
        if (!hasFailed()) {
            removalFile.close();
            try (storage) {
                roster.save();
            } catch (IOException e) {
                LOG.error("Could not save everything before the stop", e);
            }
        }
    }

    /** Exits the process: after a failed write or flush, nobody knows what the disk holds. Returns an error to throw. */
    public IOException diskFailed(Exception cause) {
        if (failed.compareAndSet(false, true)) {
            recovery.eraseRunNote();
            storage.doubtPageCache();
            LOG.error("Stopping, because a write to disk failed: {}", cause.toString(), cause);
            inBackground(() -> {
                Role current = role.get();
                if (current != null) {
                    current.term().engine().stop();
                }
                ServiceUtils.requestSystemExit(ExitCode.UNEXPECTED_ERROR.getValue());
                // An application that embeds the server has forbidden the exit.
                peer.shutdown();
            });
        }
        return new IOException("a write to disk failed", cause);
    }

    boolean hasFailed() {
        return failed.get();
    }

    /** For rare work that may block, and so must not run on the event loop. */
    public void inBackground(Runnable work) {
        Thread thread = new Thread(work, "orca-background");
        thread.setDaemon(true);
        thread.start();
    }

    public void saveRosterInBackground() {
        saveInBackground(roster::save);
    }

    private void saveInBackground(Engine.Step save) {
        inBackground(() -> {
            try {
                save.run();
            } catch (IOException e) {
                diskFailed(e);
            }
        });
    }

    /** This server's part of a handshake. A leader names its own leases only, or an old setting would go round for ever. */
    public Hello hello(boolean leads) {
        return new Hello(
                config.mode(),
                recovery.standing(),
                recovery.acceptsLoss(),
                wantsSnapshot,
                leads ? ownRemovalNanos() : removalNanos(),
                roster.get(),
                Optional.of(lineage.get()),
                roleEndedNanos());
    }

    /** For how long this server has answered no leader's heartbeat, nor its own. */
    public long roleEndedNanos() {
        return role.get() == null ? Clock.now() - roleEndedAt : 0;
    }

    /** Learns how long the leases of the leader that this server is joining may last. */
    public void heard(Hello leader) throws IOException {
        earlierLeases.following(leader.removalNanos());
        saveRemoval();
    }

    /** Must come before a lease can rest on this server. */
    public void saveRemoval() throws IOException {
        try {
            removalFile.save(this::removalNanos);
        } catch (IOException e) {
            throw diskFailed(e);
        }
    }

    /** Lets the next start forget leases that are over. */
    void lowerSavedRemoval() {
        if (removalFile.savedNanos() > removalNanos()) {
            saveInBackground(() -> removalFile.save(this::removalNanos));
        }
    }

    /** For how long leases may last that this server knows of; zero if it knows of none. */
    public long removalNanos() {
        return Math.max(ownRemovalNanos(), earlierLeases.removalNanos(Clock.now()));
    }

    /** A leader grants leases whatever its own mode, and none outlasts its own. */
    private long ownRemovalNanos() {
        Map<Long, Mode> modes = roster.get().modes();
        boolean leased = config.mode().leased()
                || peer.getVotingView().keySet().stream()
                        .anyMatch(voter -> modes.getOrDefault(voter, Mode.STOCK).leased());
        return leased ? config.leaseTimes().removal().toNanos() : 0;
    }

    /** Whether to ask the next leader for a snapshot, whatever this server's log holds. */
    public void setWantsSnapshot(boolean wanted) {
        wantsSnapshot = wanted;
    }

    /** Why the ensemble waits for intact servers, or null if it does not. */
    public void setWaiting(@Nullable String reason) {
        if (reason != null && !reason.equals(waiting)) {
            LOG.warn("{}", reason);
        }
        waiting = reason;
    }

    @Nullable
    String waiting() {
        Role ending = role.get();
        if (ending != null && ending.term().stuckClosing()) {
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

    public void setFarewell(Farewell heard) {
        farewell = heard;
    }

    public @Nullable Farewell farewell() {
        return farewell;
    }

    public void configChanged() {
        configChangedAt = Clock.now();
    }

    public long configChangedAt() {
        return configChangedAt;
    }

    public LongAdder reads() {
        return reads;
    }

    public LongAdder readsHeld() {
        return readsHeld;
    }

    public QuorumPeer peer() {
        return peer;
    }

    public OrcaConfig config() {
        return config;
    }

    public Storage storage() {
        return storage;
    }

    public Recovery recovery() {
        return recovery;
    }

    public RosterFile roster() {
        return roster;
    }

    public LineageKeeper lineage() {
        return lineage;
    }

    public EventLoop loop() {
        return loop;
    }
}
