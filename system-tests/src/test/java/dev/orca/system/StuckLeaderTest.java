package dev.orca.system;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.apache.zookeeper.CreateMode.PERSISTENT;
import static org.apache.zookeeper.ZooDefs.Ids.OPEN_ACL_UNSAFE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.orca.cad.Mode;
import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.Fault;
import dev.orca.ensemble.Server;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.admin.ZooKeeperAdmin;
import org.junit.jupiter.api.Test;

/** A healthy majority goes on without a leader that fails at an awkward point. */
class StuckLeaderTest {
    @Test
    void aLeaderWhoseDiskHangsGivesWay() throws Exception {
        try (Ensemble ensemble = Ensemble.builder()
                .mode(Mode.STOCK)
                .config("tickTime", 500)
                .config("initLimit", 40)
                .config("syncLimit", 8)
                .config("orca.maxBacklogKb", 256)
                .allow(Fault.SLOW_DISK)
                .start()) {
            Server leader = ensemble.awaitLeader();
            List<Server> others = ensemble.followers();
            try (ZooKeeper client = others.get(0).connect()) {
                leader.disk().setFsyncDelay(Duration.ofHours(1));
                client.create("/fills-the-backlog", new byte[300_000], OPEN_ACL_UNSAFE, PERSISTENT);
                client.setData("/fills-the-backlog", null, -1, (code, path, context, stat) -> {}, null);

                try (ZooKeeper next = ensemble.awaitLeader(others).connect()) {
                    assertThat(next.exists("/fills-the-backlog", false)).isNotNull();
                }
            } finally {
                leader.disk().setFsyncDelay(Duration.ZERO);
            }
        }
    }

    /** A joiner that got ahead of the old voters would outrank every leader, and could not be elected itself. */
    @Test
    void aLeaderThatDiesInAReconfigLeavesNoJoinerAheadOfTheOldVoters() throws Exception {
        try (Ensemble ensemble = Ensemble.builder()
                .mode(Mode.STOCK)
                .spares(1)
                .allow(Fault.NETWORK)
                .start()) {
            Server leader = ensemble.awaitLeader();
            List<Server> oldVoters = ensemble.followers();
            Server joiner = ensemble.spares().get(0).start().awaitServing();
            ZooKeeperAdmin admin = new ZooKeeperAdmin(leader.address(), 30_000, event -> {});
            try (admin) {
                admin.create("/before", null, OPEN_ACL_UNSAFE, PERSISTENT);
                oldVoters.forEach(voter -> ensemble.network().block(voter, leader));
                admin.reconfigure(joiner.voterSpec(), null, null, -1, (code, path, context, data, stat) -> {}, null);
                await().atMost(1, MINUTES).until(() -> oldVoters.stream().allMatch(StuckLeaderTest::hasSeenReconfig));
                oldVoters.forEach(voter -> ensemble.network().block(leader, voter));
                admin.setData("/before", new byte[1], -1, (code, path, context, stat) -> {}, null);
                await().atMost(1, MINUTES).until(() -> leader.metric("zk_outstanding_requests") >= 2);
                leader.kill();
            }

            try (ZooKeeper client = ensemble.awaitLeader(oldVoters).connect()) {
                assertThat(client.exists("/before", false)).isNotNull();
            }
            try (ZooKeeperAdmin next = new ZooKeeperAdmin(ensemble.awaitLeader().address(), 30_000, event -> {})) {
                next.reconfigure(null, String.valueOf(leader.id()), null, -1, null);
                assertThat(next.setData("/before", new byte[2], -1).getDataLength())
                        .isEqualTo(2);
            }
        }
    }

    private static boolean hasSeenReconfig(Server server) {
        return Files.exists(Path.of(server.configFile() + ".dynamic.next"));
    }
}
