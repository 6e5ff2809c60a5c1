package dev.orca.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.cad.Mode;
import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.Fault;
import dev.orca.ensemble.Flavor;
import dev.orca.ensemble.Server;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A server wakes from a suspend, in which its monotonic clock stood still and its lease ran out. */
class SuspendTest {
    @Test
    void neitherAFollowerNorALeaderAnswersFromItsOldTree() throws IOException {
        try (Cluster cluster = new Cluster(
                "suspend",
                Flavor.orca(Mode.LINEARIZABLE),
                builder -> builder.allow(Fault.CLOCK)
                        .config("syncLimit", 4)
                        .config("orca.leaseMs", 1500)
                        .config("orca.removalMs", 2000))) {
            cluster.heal();
            assertNoStaleRead(cluster, cluster.ensemble.followers().get(0));
            assertNoStaleRead(cluster, cluster.heal());
        }
    }

    private static void assertNoStaleRead(Cluster cluster, Server sleeper) {
        Ensemble ensemble = cluster.ensemble;
        List<Server> others =
                ensemble.servers().stream().filter(server -> server != sleeper).toList();
        String path = cluster.newPath();
        Client reader = cluster.newClient(sleeper);
        reader.create(path, "old").ok();

        sleeper.suspend();
        ensemble.network().isolate(sleeper);
        Client writer = cluster.newClient(ensemble.awaitLeader(others));
        writer.set(path, "new").ok();
        Reply read = reader.get(path);
        sleeper.resume();
        Reply.allowTimeFor(List.of(read));
        ensemble.network().heal();

        assertThat(read.await()).isIn("new", Reply.CONNECTION_LOSS);
    }
}
