package dev.orca.server.replica;

import dev.orca.cad.Lineage;
import dev.orca.core.Zxids;
import dev.orca.core.lead.Leading;
import dev.orca.core.lead.Mandate;
import dev.orca.core.lead.Past;
import dev.orca.server.config.OrcaConfig;
import dev.orca.server.repair.ElectionGate;
import dev.orca.server.repair.Healer;
import dev.orca.server.storage.Storage;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.apache.zookeeper.server.Request;
import org.apache.zookeeper.server.ServerCnxn;
import org.apache.zookeeper.server.ZooKeeperServer;
import org.apache.zookeeper.server.persistence.FileTxnSnapLog;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A server that leads an ensemble of one, with no election and no port but its clients'. When its role ends, as it does
 * on damage in memory or for a restore, it loads what it must and takes the role again.
 */
public final class Standalone implements Peer {
    static final long ID = Lineage.STANDALONE_VOTER;

    private static final Logger LOG = LoggerFactory.getLogger(Standalone.class);
    private static final long SERVING_PATIENCE_SECONDS = 60;

    /** What only ZooKeeper's package can do to its server. */
    public interface Seam {
        /** Forgets the role that has ended, and tracks the sessions of the tree as it is now. */
        void startOver();

        /** Not before the role serves, since ZooKeeper asks only once for the end of a session. */
        void expireSessionsAgain();

        /** Makes the server's own thread shut it down, with an error. */
        void fail();
    }

    private final ZooKeeperServer server;
    private final Seam seam;
    private final Replica replica;
    private final Healer healer;
    private final Thread cleanStop = new Thread(this::stopReplica, "orca-stop");

    private volatile @Nullable Tenure tenure;
    private volatile @Nullable StandaloneFiles files;
    private volatile CompletableFuture<Boolean> serving = new CompletableFuture<>();

    public Standalone(ZooKeeperServer server, Seam seam, OrcaConfig config, Storage storage, Loops loops)
            throws IOException {
        this.server = server;
        this.seam = seam;
        this.replica = new Replica(this, config, storage, loops);
        SoleMember member = new SoleMember(replica);
        this.healer = new Healer(storage, member, member);
        replica.setHealer(healer);
    }

    /** As ZooKeeper does, and before anything is written that would make the folder count as damaged. */
    public static void checkHasSnapshot(FileTxnSnapLog stock) throws IOException {
        boolean onlyLogs = !Files.exists(stock.getSnapDir().toPath().resolveSibling("orca"))
                && stock.findMostRecentSnapshot() == null
                && stock.getLastLoggedZxid() != Zxids.NONE;
        if (onlyLogs && !Boolean.getBoolean(FileTxnSnapLog.ZOOKEEPER_SNAPSHOT_TRUST_EMPTY)) {
            throw new IOException(stock.getSnapDir() + " holds no snapshot, but there are logs. If they go back to"
                    + " the first write, as ZooKeeper 3.4's may, start once with snapshot.trust.empty=true");
        }
    }

    /** Returns once the tree is whole. */
    public void load() throws IOException {
        Vitals.register(replica);
        Runtime.getRuntime().addShutdownHook(cleanStop);
        healer.start();
        try {
            becomeWhole();
        } catch (IOException | RuntimeException e) {
            stop();
            throw e;
        }
        replica.recovery().logLoaded(server.getLastProcessedZxid());
    }

    /** Nobody can lend it what it has lost, so it goes on only with an operator's consent. */
    private void becomeWhole() throws IOException {
        ElectionGate gate = healer.gate();
        Storage storage = replica.storage();
        try {
            gate.prepareRound();
        } catch (InterruptedException e) {
            throw new InterruptedIOException("interrupted while the files were being checked");
        }
        while (storage.fenced().isPresent()) {
            if (!replica.recovery().acceptsLoss() || replica.isOut()) {
                throw new IOException(
                        "This server's data is damaged: " + storage.fenced().get()
                                + ". Put a good copy of the data folder back, or run `orca recover --accept-loss` to drop all"
                                + " from the damage on");
            }
            // The healer acts on the consent during a round, and then interrupts it.
            gate.beginRound();
            LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(10));
            gate.endRound();
        }
    }

    /** Takes the role, and returns once it serves. */
    public void serve() throws IOException {
        takeRole();
        new DefaultThreadFactory("orca-standalone", true).newThread(this::run).start();
        awaitServing(serving);
    }

    private void takeRole() throws IOException {
        Tenure next = new Tenure(replica, server, true, bytes -> {});
        StandaloneFiles store = new StandaloneFiles(next, server);
        Storage storage = replica.storage();
        Past past = new Past(
                // Its zxids count on past the end of an epoch, which no file notes.
                Math.max(storage.acceptedEpoch(), Zxids.epoch(server.getLastProcessedZxid()) + 1),
                storage.currentEpoch(),
                storage.log().lastZxid(),
                StandaloneFiles.CONFIGURATIONS,
                0,
                0,
                0,
                Optional.empty(),
                store.mayHaveLostWrites() ? Mandate.ALONE_AFTER_LOSS : Mandate.ALONE);
        CompletableFuture<Boolean> opened = serving;
        next.take(new Leading(next.surroundings(), next.chores().diskOf(store), past, () -> opened.complete(true)));
        replica.begin(next);
        tenure = next;
        files = store;
        next.start();
    }

    private void run() {
        try {
            while (true) {
                Tenure current = tenure();
                current.workWhile(() -> true);
                current.close();
                if (replica.isOut()) {
                    return;
                }
                if (!serving.isDone()) {
                    throw new IOException("its role ended before it could serve");
                }
                takeRoleAgain();
            }
        } catch (IOException | InterruptedException | RuntimeException e) {
            serving.completeExceptionally(e);
            if (!replica.isOut()) {
                LOG.error("This server cannot serve", e);
                seam.fail();
            }
        }
    }

    private void takeRoleAgain() throws IOException {
        serving = new CompletableFuture<>();
        server.getZKDatabase().fastForwardDataBase();
        becomeWhole();
        seam.startOver();
        var unused = serving.thenRun(seam::expireSessionsAgain);
        takeRole();
    }

    private static void awaitServing(CompletableFuture<Boolean> opened) throws IOException {
        try {
            opened.get(SERVING_PATIENCE_SECONDS, TimeUnit.SECONDS);
        } catch (ExecutionException | TimeoutException e) {
            throw new IOException("the server has not begun to serve", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted before the server served");
        }
    }

    public boolean isServing() {
        Tenure current = tenure;
        return current != null && serving.isDone() && !current.engine().stopped();
    }

    /** A write of the server's own that finds no role is made again by the next: sessions and containers expire anew. */
    public void submit(Request request) {
        if (isServing()) {
            tenure().clients().processRequest(request);
        }
    }

    public Tenure tenure() {
        return Objects.requireNonNull(tenure, "the server has not started");
    }

    public Replica replica() {
        return replica;
    }

    public void stop() {
        stopReplica();
        try {
            Runtime.getRuntime().removeShutdownHook(cleanStop);
        } catch (IllegalStateException e) {
            LOG.debug("The JVM is already stopping", e);
        }
        Vitals.unregister();
        replica.release();
    }

    private void stopReplica() {
        replica.stop();
        StandaloneFiles last = files;
        try {
            if (last != null && serving.isDone() && !serving.isCompletedExceptionally() && !replica.hasFailed()) {
                last.stoppedCleanly();
            }
        } catch (IOException e) {
            LOG.warn("The next start will take this stop for a crash: {}", e.toString());
        }
    }

    @Override
    public long id() {
        return ID;
    }

    @Override
    public long leader() {
        return ID;
    }

    @Override
    public Set<Long> voters() {
        return Set.of(ID);
    }

    @Override
    public Set<Long> currentAndNextVoters() {
        return voters();
    }

    @Override
    public Duration tick() {
        return Duration.ofMillis(server.getTickTime());
    }

    /** It waits for no other server. */
    @Override
    public int initTicks() {
        return Short.MAX_VALUE;
    }

    @Override
    public int syncTicks() {
        return Short.MAX_VALUE;
    }

    @Override
    public void dismissClients() {
        Stream.of(server.getServerCnxnFactory(), server.getSecureServerCnxnFactory())
                .filter(Objects::nonNull)
                .forEach(port -> port.closeAll(ServerCnxn.DisconnectReason.SERVER_SHUTDOWN));
    }

    @Override
    public void shutDown() {
        seam.fail();
    }
}
