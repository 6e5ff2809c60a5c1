package dev.orca.compat;

import static dev.orca.compat.Nodes.acrossReconnects;
import static dev.orca.compat.Nodes.bytes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.Flavor;
import dev.orca.ensemble.Server;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.zookeeper.AddWatchMode;
import org.apache.zookeeper.ZooKeeper;
import org.junit.jupiter.api.Test;

/** The path of docs/migrating.md, there and back, one server at a time and under load. */
class RollingUpgradeTest {
    private static final List<Flavor> STAGES = Stream.of("stock", "linearizable", "cad", "zookeeper")
            .map(Flavor::named)
            .toList();

    private final Set<String> mixesSeen = new HashSet<>();

    @Test
    void keepsSessionsEphemeralsWatchesAndEveryWrite() throws Exception {
        try (Rig rig = new Rig("roll", Lineup.ZOOKEEPER, builder -> builder.config("snapCount", 500));
                Sessions sessions = new Sessions()) {
            String everyServer = rig.ensemble.connectString();
            ZooKeeper watcher = sessions.on(everyServer);
            Events once = new Events();
            Events always = new Events();
            Nodes.create(watcher, "/watched");
            for (Flavor stage : STAGES) {
                watcher.getData(Nodes.create(watcher, "/watched/" + stage), once, null);
            }
            watcher.addWatch("/watched", always, AddWatchMode.PERSISTENT_RECURSIVE);

            try (Load load = new Load(List.of(sessions.on(everyServer), sessions.on(everyServer)))) {
                for (Flavor stage : STAGES) {
                    roll(rig.ensemble, stage, load);
                    acrossReconnects(() -> watcher.exists("/", false));
                    watcher.setData("/watched/" + stage, bytes("reached"), 0);
                    once.expect("NodeDataChanged /watched/" + stage);
                    always.expect("NodeDataChanged /watched/" + stage);
                }
                for (Server server : rig.ensemble.servers()) {
                    load.assertAllKept(sessions.on(server));
                    assertThat(server.metric("zk_digest_mismatches_count")).isZero();
                }
            }
            assertThat(mixesSeen).contains("zookeeper leads stock", "cad leads zookeeper");
        }
    }

    private void roll(Ensemble ensemble, Flavor next, Load load) throws Exception {
        List<Server> leaderLast = new ArrayList<>(ensemble.followers());
        leaderLast.add(ensemble.awaitLeader());
        for (Server server : leaderLast) {
            server.setFlavor(next).restart();
            ensemble.awaitServing();
            load.awaitProgress();
            mixesSeen.add(ensemble.awaitLeader().flavor() + " leads " + next);
        }
        next.mode().ifPresent(ensemble::awaitMode);
    }
}
