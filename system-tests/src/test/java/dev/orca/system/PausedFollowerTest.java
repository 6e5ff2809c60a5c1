package dev.orca.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.ensemble.Fault;
import dev.orca.ensemble.Flavor;
import dev.orca.ensemble.Server;
import java.io.IOException;
import java.time.Duration;
import org.apache.zookeeper.CreateMode;
import org.junit.jupiter.api.Test;

/** A follower whose log has no room reads nothing from its leader, pings included. */
class PausedFollowerTest {
    private static final Duration SESSION_TIMEOUT = Duration.ofSeconds(4);

    @Test
    void itsClientsKeepTheirSessions() throws IOException, InterruptedException {
        try (Cluster cluster = new Cluster(
                "paused",
                Flavor.named("linearizable"),
                builder -> builder.allow(Fault.FROZEN_DISK).config("orca.maxBacklogKb", 2048))) {
            Client writer = cluster.on(cluster.heal());
            Server follower = cluster.ensemble.followers().get(0);
            Client holder = cluster.newClient(follower, SESSION_TIMEOUT);
            holder.create("/lock", "held", CreateMode.EPHEMERAL).ok();
            writer.create("/data", "").ok();

            follower.disk().freeze();
            // More than the backlog holds.
            for (int i = 0; i < 12; i++) {
                writer.set("/data", "x".repeat(500_000)).ok();
            }
            Thread.sleep(SESSION_TIMEOUT.multipliedBy(2).toMillis());

            assertThat(writer.get("/lock").ok()).isEqualTo("held");
        }
    }
}
