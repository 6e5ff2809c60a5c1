package dev.orca.server.replica;

import dev.orca.core.Zxids;
import dev.orca.core.role.Condition;
import dev.orca.server.backup.Backup;
import dev.orca.server.engine.Clock;
import dev.orca.server.engine.Engine;
import dev.orca.server.link.Limits;
import dev.orca.server.storage.StagedRestore;
import dev.orca.server.tree.FrozenTree;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.apache.commons.io.input.ProxyInputStream;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.server.OrcaTree;
import org.apache.zookeeper.server.ServerMetrics;
import org.apache.zookeeper.server.quorum.QuorumPeer;
import org.apache.zookeeper.server.util.ZxidUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Replaces an ensemble's tree by a backup's, on the caller's thread.
 *
 * <p>ZooKeeper swaps one server's tree in memory, under a log that no longer leads to it. Here the leader stores the
 * tree under the very last zxid of a later epoch, which no proposal gets, and steps down. It so wins the next
 * election, and every other server, however late it returns, takes the tree as a snapshot.
 */
public final class Restore {
    private static final Logger LOG = LoggerFactory.getLogger(Restore.class);
    private static final long POLL_MILLIS = 20;

    /** About what a znode takes in the heap, beside its path and value. */
    private static final int ZNODE_BYTES = 80;

    private final Tenure tenure;
    private final Replica replica;

    public Restore(Tenure tenure) {
        this.tenure = tenure;
        this.replica = tenure.replica();
    }

    /** A learner's tree comes from the leader, so a restore there could only pretend. */
    public static final class NotLeaderException extends IOException {
        private static final long serialVersionUID = 1;

        public NotLeaderException(QuorumPeer peer) {
            super("nothing was restored: post it to the leader, server " + peer.getLeaderId() + " at "
                    + peer.getLeaderAddress().replaceFirst(":\\d+$", "") + ", or use `orca restore`");
        }
    }

    /** Returns the snapshot's zxid once a quorum serves its tree. */
    public long onLeader(InputStream snapshot, QuorumPeer peer) throws IOException {
        return alone(snapshot, backup -> {
            if (tenure.condition()
                    .flatMap(Condition::lead)
                    .filter(Condition.Lead::needsWitness)
                    .isPresent()) {
                throw new IOException(
                        "nothing was restored: a witness cannot hold a tree, so a quorum of data voters must be up");
            }
            long epoch = backup.epochToRestoreOver(peer.getCurrentEpoch());
            long zxid = ZxidUtils.makeZxid(epoch, Zxids.LAST_COUNTER);
            try (StagedRestore staged = stage(backup, zxid)) {
                replaceHistory(() -> {
                    replica.lineage()
                            .jump(Math.max(replica.log().lastZxid(), Zxids.start(peer.getCurrentEpoch())), zxid);
                    staged.install();
                    peer.setAcceptedEpoch(epoch);
                    peer.setCurrentEpoch(epoch);
                });
            }
            await(
                    () -> replica.storage().currentEpoch() > epoch
                            && peer.getZabState() == QuorumPeer.ZabState.BROADCAST,
                    replica.peer().tick().multipliedBy(peer.getInitLimit()),
                    "no quorum has taken it within initLimit");
            if (peer.getPeerState() != QuorumPeer.ServerState.LEADING) {
                throw new IOException("the restore may be lost: server " + peer.getLeaderId() + " took the lead");
            }
        });
    }

    /** Returns the snapshot's zxid once the server serves its tree. */
    public long onStandalone(InputStream snapshot, BooleanSupplier serves) throws IOException {
        return alone(snapshot, backup -> {
            // Above all that a client can see meanwhile, or the server would refuse that client.
            long epoch = backup.epochToRestoreOver(Zxids.epoch(replica.log().lastZxid()));
            try (StagedRestore staged = stage(backup, Zxids.start(epoch) + 1)) {
                replaceHistory(staged::install);
            }
            await(serves, Duration.ofMinutes(1), "does not serve it yet");
        });
    }

    private interface Installation {
        void install(Backup backup) throws IOException;
    }

    private long alone(InputStream snapshot, Installation installation) throws IOException {
        if (!replica.restoring().compareAndSet(false, true)) {
            throw new IOException("nothing was restored: another restore is under way");
        }
        try {
            long start = Clock.now();
            Backup backup = Backup.read(withinHeap(snapshot), Limits.MAX_DATA_BYTES);
            installation.install(backup);
            LOG.warn("Restored the ensemble from a snapshot of zxid 0x{}", Long.toHexString(backup.zxid()));
            ServerMetrics.getMetrics().RESTORE_TIME.add(TimeUnit.NANOSECONDS.toMillis(Clock.now() - start));
            return backup.zxid();
        } finally {
            replica.restoring().set(false);
        }
    }

    private StagedRestore stage(Backup backup, long zxid) throws IOException {
        FrozenTree tree =
                backup.restoredAt(zxid, replica.storage().tree().live().find(ZooDefs.CONFIG_NODE));
        try {
            return new StagedRestore(replica.storage(), tree);
        } catch (IOException e) {
            throw new IOException("nothing was restored: this server cannot store the tree: " + e.getMessage(), e);
        }
    }

    /** The backup is held beside the tree that it replaces, and then beside the one that is loaded from it. */
    private InputStream withinHeap(InputStream snapshot) throws IOException {
        OrcaTree live = replica.storage().tree();
        long heap = Runtime.getRuntime().maxMemory();
        long most = Math.min(
                heap / 3, heap * 2 / 3 - live.approximateDataSize() - (long) ZNODE_BYTES * live.getNodeCount());
        return new ProxyInputStream(snapshot) {
            private long count;

            @Override
            protected void afterRead(int bytes) throws IOException {
                count += Math.max(0, bytes);
                if (count > most) {
                    throw new IOException(
                            "nothing was restored: this server's heap has room for " + Math.max(0, most >> 20)
                                    + " MB beside its tree. Raise it, or seed new folders with `orca restore --into`");
                }
            }
        };
    }

    /** The followers stay connected meanwhile, so that they do not elect a leader without the new tree. */
    private void replaceHistory(Engine.Step install) throws IOException {
        // The peer's thread takes no new role before it has passed through the tenure's close, and so this monitor.
        synchronized (tenure) {
            if (tenure.engine().stopped()) {
                throw new IOException("nothing was restored, because this server has stopped leading");
            }
            tenure.end();
            replica.write(install);
        }
    }

    private static void await(BooleanSupplier served, Duration patience, String otherwise) throws IOException {
        long deadline = Clock.now() + patience.toNanos();
        while (!served.getAsBoolean()) {
            if (Clock.now() >= deadline) {
                throw new IOException("this server has the restored tree, but " + otherwise);
            }
            try {
                Thread.sleep(POLL_MILLIS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new InterruptedIOException("interrupted before a quorum had the restored tree");
            }
        }
    }
}
