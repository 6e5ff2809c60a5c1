package org.apache.zookeeper.server.quorum;

import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;

/**
 * Once a quorum agrees, ZooKeeper waits 200 ms for a better vote. None can come if every voter has agreed but the last
 * leader, whose connection has ended. Internal to Orca.
 */
@NullMarked
final class OrcaLastVotes {
    private OrcaLastVotes() {}

    /** Stands in for each wait of the election for a vote. */
    static @Nullable Object poll(
            LinkedBlockingQueue<?> votes, long timeout, TimeUnit unit, @Nullable SyncedLearnerTracker agreed)
            throws InterruptedException {
        boolean needless = timeout == FastLeaderElection.finalizeWait
                && agreed != null
                && agreed.hasAllQuorums()
                && Thread.currentThread() instanceof OrcaPeer peer
                && peer.lacksOnlyItsLostLeader(agreed.qvAcksetPairs.get(0).getAckset());
        return needless ? votes.poll() : votes.poll(timeout, unit);
    }
}
