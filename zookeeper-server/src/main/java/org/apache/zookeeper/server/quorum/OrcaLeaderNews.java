package org.apache.zookeeper.server.quorum;

import org.jspecify.annotations.Nullable;

/**
 * What the election's receiver tells this server's leader. ZooKeeper checks that there is one and then reads the field
 * again, so a leader that steps down in between would kill the thread.
 */
final class OrcaLeaderNews {
    private OrcaLeaderNews() {}

    static void setLeadingVoteSet(@Nullable Leader leader, SyncedLearnerTracker votes) {
        if (leader != null) {
            leader.setLeadingVoteSet(votes);
        }
    }

    static void reportLookingSid(@Nullable Leader leader, long server) {
        if (leader != null) {
            leader.reportLookingSid(server);
        }
    }
}
