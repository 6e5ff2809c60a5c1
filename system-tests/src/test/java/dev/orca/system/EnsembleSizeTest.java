package dev.orca.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.cad.Mode;
import dev.orca.ensemble.Flavor;
import dev.orca.ensemble.Server;
import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The sizes that {@link SaucrCrashTest} leaves out. */
class EnsembleSizeTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 4, 7})
    void servesAndSurvivesAKillOfAll(int voters) throws IOException {
        try (Cluster cluster =
                new Cluster("size-" + voters, Flavor.orca(Mode.LINEARIZABLE), builder -> builder.voters(voters))) {
            Server leader = cluster.heal();
            cluster.awaitSaucrState(leader, voters > 2 ? "fast" : "slow");
            WriteLoad load = new WriteLoad(cluster, cluster.ensemble.servers()).awaitMore(100);

            cluster.ensemble.kill(cluster.ensemble.servers());
            load.stop();

            assertThat(load.missingOn(cluster.heal())).isEmpty();
        }
    }
}
