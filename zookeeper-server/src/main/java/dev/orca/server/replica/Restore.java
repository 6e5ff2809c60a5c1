package dev.orca.server.replica;

import dev.orca.core.Zxids;
import dev.orca.server.engine.Clock;
import dev.orca.server.engine.Engine;
import dev.orca.server.storage.StagedRestore;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.zip.Adler32;
import java.util.zip.CheckedInputStream;
import org.apache.jute.BinaryInputArchive;
import org.apache.zookeeper.server.ServerMetrics;
import org.apache.zookeeper.server.ZKDatabase;
import org.apache.zookeeper.server.quorum.QuorumPeer;
import org.apache.zookeeper.server.util.ZxidUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The admin server's {@code restore}, on that server's thread.
 *
 * <p>ZooKeeper swaps one server's tree in memory, under a log that no longer leads to it. Here the leader stores the
 * tree under the very last zxid of its epoch, which no proposal ever gets, and steps down. It so wins the next
 * election, and every other server, however late it returns, takes the tree as a snapshot.
 */
public final class Restore {
    private static final Logger LOG = LoggerFactory.getLogger(Restore.class);
    private static final long POLL_MILLIS = 20;

    private final Tenure tenure;
    private final Replica replica;

    public Restore(Tenure tenure) {
        this.tenure = tenure;
        this.replica = tenure.replica();
    }

    /** Only checks the snapshot, and returns its zxid: a learner's tree comes from the leader. */
    public long onLearner(InputStream snapshot) throws IOException {
        ZKDatabase backup = read(snapshot);
        LOG.warn(
                "The snapshot is sound, but only a restore on the leader, server {}, changes data",
                replica.peer().leader());
        return backup.getDataTreeLastProcessedZxid();
    }

    /** Returns the snapshot's zxid once a quorum serves its tree. */
    public long onLeader(InputStream snapshot, QuorumPeer peer) throws IOException {
        long start = Clock.now();
        ZKDatabase backup = read(snapshot);
        long zxid = backup.getDataTreeLastProcessedZxid();
        // A backup of another ensemble may be ahead, and the zxids in its nodes must stay in the past.
        long epoch = Math.max(peer.getCurrentEpoch(), ZxidUtils.getEpochFromZxid(zxid));
        backup.setlastProcessedZxid(ZxidUtils.makeZxid(epoch, Zxids.LAST_COUNTER));
        try (StagedRestore staged = new StagedRestore(replica.storage(), backup)) {
            replaceHistory(() -> {
                staged.install();
                replica.lineage().jumpTo(epoch);
                peer.setAcceptedEpoch(epoch);
                peer.setCurrentEpoch(epoch);
            });
        }
        await(
                () -> replica.storage().currentEpoch() > epoch && peer.getZabState() == QuorumPeer.ZabState.BROADCAST,
                replica.peer().tick().multipliedBy(peer.getInitLimit()),
                "no quorum has taken it within initLimit");
        if (peer.getPeerState() != QuorumPeer.ServerState.LEADING) {
            throw new IOException("the restore may be lost: server " + peer.getLeaderId() + " took the lead");
        }
        return finished(zxid, start);
    }

    /** Returns the snapshot's zxid once the server serves its tree. */
    public long onStandalone(InputStream snapshot, BooleanSupplier serves) throws IOException {
        long start = Clock.now();
        ZKDatabase backup = read(snapshot);
        long zxid = backup.getDataTreeLastProcessedZxid();
        replaceHistory(() -> {
            // Above all that a client can have seen, or the server would refuse that client.
            backup.setlastProcessedZxid(Math.max(zxid, replica.log().lastZxid()) + 1);
            try (StagedRestore staged = new StagedRestore(replica.storage(), backup)) {
                staged.install();
            }
        });
        await(serves, Duration.ofMinutes(1), "does not serve it yet");
        return finished(zxid, start);
    }

    private static long finished(long zxid, long startNanos) {
        LOG.warn("Restored the ensemble from a snapshot of zxid 0x{}", Long.toHexString(zxid));
        ServerMetrics.getMetrics().RESTORE_TIME.add(TimeUnit.NANOSECONDS.toMillis(Clock.now() - startNanos));
        return zxid;
    }

    private ZKDatabase read(InputStream snapshot) throws IOException {
        ZKDatabase backup = new ZKDatabase(replica.storage().snapLog());
        try {
            CheckedInputStream checked = new CheckedInputStream(new BufferedInputStream(snapshot), new Adler32());
            backup.deserializeSnapshot(BinaryInputArchive.getArchive(checked), checked);
            return backup;
        } finally {
            backup.getDataTree().shutdownWatcher();
        }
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
