package dev.orca.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.cad.Mode;
import dev.orca.cad.WriteRule;
import dev.orca.ensemble.Flavor;
import dev.orca.ensemble.Server;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** One ensemble goes from upstream through every mode and back, by rolling restarts. */
class ModeChangeTest {
    private final List<String> written = new ArrayList<>();
    private Cluster cluster;

    @Test
    void keepsItsDataAndNeverAcknowledgesEarlierThanBothModesWould() throws IOException {
        List<Flavor> tour = Stream.of("cad", "linearizable", "cad-async", "saucr", "stock", "zookeeper")
                .map(Flavor::named)
                .toList();
        try (Cluster started = new Cluster("mode-change", Flavor.ZOOKEEPER, builder -> {})) {
            cluster = started;
            Client session = cluster.newClient(cluster.ensemble.server(1));

            tour.forEach(this::rollTo);

            assertThat(session.awaitConnectedOrExpired())
                    .as("the first session lives")
                    .isTrue();
            session.sync().ok();
            written.forEach(path -> assertThat(session.get(path).await()).isEqualTo(path));
        }
    }

    private void rollTo(Flavor next) {
        List<Server> servers = cluster.ensemble.servers();
        for (Server server : servers) {
            server.setFlavor(next).restart();
            cluster.ensemble.awaitServing();
            if (server.id() < servers.size()) {
                assertThatAWriteWaitsForTheDisk(server, next);
            }
        }
        next.mode().ifPresent(cluster.ensemble::awaitMode);
        if (writeRule(next).acknowledgesEarly()) {
            Client client = cluster.newClient(servers.get(0));
            cluster.hangDisks();
            write(client).ok();
            cluster.releaseDisks();
            client.sync().ok();
        }
    }

    /** Each step of the tour changes the write rule, or keeps the disk. */
    private void assertThatAWriteWaitsForTheDisk(Server restarted, Flavor next) {
        Client client = cluster.newClient(restarted);
        if (writeRule(next) != WriteRule.DISK) {
            assertThat(restarted.mntr())
                    .containsEntry("zk_orca_configured_mode", next.name())
                    .containsKey("zk_orca_mode_reason")
                    .doesNotContainEntry("zk_orca_mode", next.name());
        }
        cluster.hangDisks();
        Reply write = write(client);
        Reply.assertHeld(List.of(write));
        cluster.releaseDisks();
        write.ok();
    }

    private Reply write(Client client) {
        String path = cluster.newPath();
        written.add(path);
        return client.create(path, path);
    }

    private static WriteRule writeRule(Flavor flavor) {
        return flavor.mode().orElse(Mode.STOCK).writes();
    }
}
