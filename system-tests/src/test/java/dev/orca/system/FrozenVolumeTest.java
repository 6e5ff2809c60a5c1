package dev.orca.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.ensemble.Fault;
import dev.orca.ensemble.Flavor;
import dev.orca.ensemble.Server;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No write to a server's files returns, as under {@code fsfreeze}. */
class FrozenVolumeTest {
    private static final String HALF_A_MEGABYTE = "x".repeat(500_000);

    @ParameterizedTest
    @ValueSource(strings = {"linearizable", "cad"})
    void theOthersGoOnAndAKillLosesNothing(String mode) throws IOException {
        try (Cluster cluster = new Cluster("frozen", Flavor.named(mode), builder -> builder.allow(Fault.FROZEN_DISK))) {
            Server leader = cluster.heal();
            Server follower = cluster.ensemble.followers().get(0);
            Client client = cluster.on(leader);
            String path = cluster.newPath();
            client.create(path, "").ok();

            for (Server frozen : List.of(leader, follower)) {
                frozen.disk().freeze();
                client.set(path, "light").ok();
                assertThat(cluster.on(frozen).get(path).ok()).isEqualTo("light");
                // More than the log's ring holds.
                for (int i = 0; i < 12; i++) {
                    client.set(path, HALF_A_MEGABYTE).ok();
                }
                client.set(path, "after").ok();
                assertThat(cluster.on(frozen).get(path).ok()).isEqualTo("after");
                frozen.disk().thaw();
                assertThat(cluster.heal()).isEqualTo(leader);
            }

            WriteLoad load = new WriteLoad(cluster, List.of(leader)).awaitMore(300);
            cluster.awaitFastMode(leader);
            load.awaitMore(100);
            cluster.ensemble.servers().forEach(server -> server.disk().freeze());
            load.awaitMore(100);
            cluster.ensemble.kill(cluster.ensemble.servers());
            load.stop();
            cluster.ensemble.servers().forEach(server -> server.disk().thaw());

            assertThat(load.missingOn(cluster.heal())).isEmpty();
        }
    }
}
