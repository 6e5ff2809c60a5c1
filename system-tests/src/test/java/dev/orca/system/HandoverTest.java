package dev.orca.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.cad.Mode;
import dev.orca.ensemble.Flavor;
import dev.orca.ensemble.Server;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A leader that stops names its successor, and the others hold no election. */
class HandoverTest {
    private static final String ELECTION = "New election";

    @Test
    void aStoppedLeaderHandsOverUnderLoadAndItsSuccessorDoesSoToo() throws Exception {
        try (Cluster cluster = new Cluster("handover", Flavor.orca(Mode.LINEARIZABLE), builder -> {})) {
            for (int round = 0; round < 2; round++) {
                Server leader = cluster.heal();
                List<Server> heirs = cluster.ensemble.followers();
                List<Integer> logged =
                        heirs.stream().map(heir -> heir.log().length()).toList();
                WriteLoad load = new WriteLoad(cluster, cluster.ensemble.servers()).awaitMore(100);

                leader.stop();

                Server successor = cluster.ensemble.awaitLeader(heirs);
                assertThat(load.missingOn(successor)).isEmpty();
                for (int i = 0; i < heirs.size(); i++) {
                    assertThat(heirs.get(i).log().substring(logged.get(i)))
                            .contains("Server " + successor.id() + " takes the lead over")
                            .doesNotContain(ELECTION);
                }
            }
        }
    }

    @Test
    void besideAZooKeeperVoterThereIsAnElection() throws Exception {
        try (Cluster cluster = new Cluster(
                "handover-mixed",
                Flavor.orca(Mode.STOCK),
                builder -> builder.eachServer(server -> {
                    if (server.id() == 1) {
                        server.setFlavor(Flavor.ZOOKEEPER);
                    }
                }))) {
            Server leader = cluster.ensemble.awaitLeader();
            if (!leader.flavor().isOrca()) {
                leader.restart();
                leader = cluster.ensemble.awaitLeader();
            }
            List<Server> others = cluster.ensemble.followers();
            WriteLoad load = new WriteLoad(cluster, others).awaitMore(20);

            leader.stop();

            assertThat(leader.log()).contains("Giving up the lead");
            assertThat(load.missingOn(cluster.ensemble.awaitLeader(others))).isEmpty();
        }
    }
}
