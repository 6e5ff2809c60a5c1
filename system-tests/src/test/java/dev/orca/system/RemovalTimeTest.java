package dev.orca.system;

import static dev.orca.system.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.cad.Mode;
import dev.orca.ensemble.Flavor;
import dev.orca.ensemble.Server;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class RemovalTimeTest {
    @Test
    void aLoweredRemovalTimeTakesEffectAfterARollingRestart() throws IOException {
        try (Cluster cluster = new Cluster(
                "removal", Flavor.orca(Mode.LINEARIZABLE), builder -> builder.config("orca.removalMs", 3000))) {
            Server leader = cluster.heal();
            List<Server> inTurn = new ArrayList<>(cluster.ensemble.followers());
            inTurn.get(0).setConfig("orca.removalMs", 500).restart();
            assertThat(inTurn.get(0).metric("zk_orca_removal_ms"))
                    .as("under the old leader")
                    .isEqualTo(3000);
            inTurn.get(1).setConfig("orca.removalMs", 500).restart();
            leader.setConfig("orca.removalMs", 500).restart();

            cluster.heal();
            eventually()
                    .until(() -> cluster.ensemble.servers().stream()
                            .allMatch(server -> server.metric("zk_orca_removal_ms") == 500));
        }
    }
}
