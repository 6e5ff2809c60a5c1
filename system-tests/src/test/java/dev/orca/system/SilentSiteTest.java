package dev.orca.system;

import static dev.orca.system.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.Flavor;
import dev.orca.ensemble.Server;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.Watcher.Event.KeeperState;
import org.junit.jupiter.api.Test;

/** The leader's site is cut off with its clients, and no connection is reset. */
class SilentSiteTest {
    @Test
    void aLockHolderIsDisconnectedBeforeTheOtherSiteFreesItsLock() throws Exception {
        try (Cluster cluster = new Cluster(
                "silent-site",
                Flavor.named("linearizable"),
                builder -> builder.voters(2).witnesses(1))) {
            Ensemble ensemble = cluster.ensemble;
            Server leader = cluster.heal();
            Server survivor = ensemble.dataVoters().stream()
                    .filter(server -> server != leader)
                    .findFirst()
                    .orElseThrow();
            Client holder = cluster.newClient(leader, Duration.ofSeconds(4));
            holder.create("/lock", "", CreateMode.EPHEMERAL).ok();
            List<KeeperState> holderHeard = new CopyOnWriteArrayList<>();
            holder.zk().register(event -> holderHeard.add(event.getState()));
            Client rival = cluster.newClient(survivor);

            ensemble.network().isolate(leader);

            eventually().ignoreExceptions().until(() -> rival.zk().exists("/lock", false) == null);
            assertThat(holderHeard).contains(KeeperState.Disconnected);
            assertThat(leader.log()).contains("too few servers follow it");
        }
    }
}
