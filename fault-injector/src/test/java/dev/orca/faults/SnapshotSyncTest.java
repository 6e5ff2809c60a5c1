package dev.orca.faults;

import static org.apache.zookeeper.CreateMode.PERSISTENT;
import static org.apache.zookeeper.ZooDefs.Ids.OPEN_ACL_UNSAFE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.Server;
import dev.orca.faults.junit.WithEnsemble;
import java.util.concurrent.CompletableFuture;
import org.apache.zookeeper.ZooKeeper;
import org.junit.jupiter.api.Test;

class SnapshotSyncTest {
    private static final int NODES = 200;

    /** A large tree and pipelined writes, so that the snapshot is fuzzy even on a busy machine. */
    @Test
    @WithEnsemble(mode = "cad", config = "forceSnapshotSync=true")
    void aSyncBySnapshotUnderLoadRaisesNoDigestAlarm(Ensemble ensemble) throws Exception {
        Server follower = ensemble.followers().get(0);
        follower.kill();
        try (ZooKeeper client = ensemble.awaitLeader().connect()) {
            for (int node = 0; node < NODES; node++) {
                client.create("/ballast" + node, new byte[200_000], OPEN_ACL_UNSAFE, PERSISTENT);
                client.create("/small" + node, new byte[0], OPEN_ACL_UNSAFE, PERSISTENT);
            }
            CompletableFuture<Server> synced = CompletableFuture.supplyAsync(follower.start()::awaitServing);
            while (!synced.isDone()) {
                for (int node = 1; node < NODES; node++) {
                    client.setData("/small" + node, new byte[0], -1, (code, path, context, stat) -> {}, null);
                }
                client.setData("/small0", new byte[0], -1);
            }
            synced.join();
        }

        assertThat(follower.log()).contains("synchronization - snap");
        assertThat(follower.metric("zk_digest_mismatches_count")).isZero();
    }
}
