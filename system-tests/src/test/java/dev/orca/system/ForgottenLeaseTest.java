package dev.orca.system;

import static dev.orca.system.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.cad.Mode;
import dev.orca.ensemble.Flavor;
import dev.orca.ensemble.Role;
import dev.orca.ensemble.Server;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The one follower on which an old leader's long lease rests is restarted with a lower removal time. */
class ForgottenLeaseTest {
    private static final Duration REMOVAL = Duration.ofSeconds(13);

    @Test
    void aLeaderThatIsCutOffDuringTheRollServesNoStaleRead() throws IOException {
        try (Cluster cluster = new Cluster(
                "forgotten-lease",
                Flavor.orca(Mode.LINEARIZABLE),
                builder -> builder.config("orca.leaseMs", 12_000).config("orca.removalMs", REMOVAL.toMillis()))) {
            Server leader = cluster.heal();
            Server first = cluster.ensemble.followers().get(0);
            Server second = cluster.ensemble.followers().get(1);
            Client reader = cluster.on(leader);
            reader.create("/value", "old").ok();
            lower(first).restart();

            // A short syncLimit makes it leave the leader soon after the link fails.
            cluster.ensemble.network().block(leader, first);
            cluster.ensemble.network().block(first, leader);
            eventually().until(() -> first.role() != Role.FOLLOWER);
            eventually().until(() -> first.metric("zk_orca_removal_ms") == 500);

            cluster.ensemble.network().isolate(leader);
            lower(second).restart();
            cluster.newClient(second).set("/value", "new").ok();

            Reply read = reader.get("/value");
            Reply.allowTimeFor(List.of(read));
            cluster.ensemble.network().heal();
            assertThat(read.await()).isNotEqualTo("old");
        }
    }

    private static Server lower(Server server) {
        return server.setConfig("orca.leaseMs", 400)
                .setConfig("orca.removalMs", 500)
                .setConfig("syncLimit", 4);
    }
}
