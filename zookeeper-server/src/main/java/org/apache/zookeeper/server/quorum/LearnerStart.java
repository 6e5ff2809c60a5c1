package org.apache.zookeeper.server.quorum;

import dev.orca.server.replica.Tenure;
import java.util.Optional;
import org.apache.zookeeper.server.util.ZxidUtils;
import org.jspecify.annotations.NullMarked;

/** Opens a synced follower or observer to clients. Internal to Orca. */
@NullMarked
final class LearnerStart {
    private LearnerStart() {}

    static void serve(Learner learner, long epochStart) {
        learner.self.updateElectionVote(ZxidUtils.getEpochFromZxid(epochStart));
        if (((OrcaPeer) learner.self).isWitness()) {
            // Without a server, the port closes each client's connection at its first request.
            return;
        }
        learner.zk.startup();
        learner.self.setZooKeeperServer(learner.zk);
        Optional.ofNullable(((OrcaPeer) learner.self).replica().tenure()).ifPresent(Tenure::claimCarried);
        learner.self.adminServer.setZooKeeperServer(learner.zk);
    }
}
