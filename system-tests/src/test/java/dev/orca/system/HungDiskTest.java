package dev.orca.system;

import static dev.orca.system.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.cad.Mode;
import dev.orca.ensemble.Flavor;
import dev.orca.ensemble.Server;
import dev.orca.saucr.Standing;
import dev.orca.server.recovery.MarkerFile;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** One follower's fsync never returns. */
class HungDiskTest {
    /** With no background flush, a write that waited for one would never be answered. */
    @Test
    void writesGoOnAtTheOtherDisksPaceAndTheServerSaysSoOnceItCannotServe() throws IOException {
        try (Cluster cluster = new Cluster(
                "hung",
                Flavor.orca(Mode.LINEARIZABLE),
                builder -> builder.config("orca.flushIntervalMs", 3_600_000)
                        .config("orca.heartbeatMs", 500)
                        .config("orca.leaseMs", 2000)
                        .config("orca.removalMs", 2500))) {
            Server leader = cluster.heal();
            Server stuck = cluster.ensemble.followers().get(0);
            Client stranded = cluster.newClient(stuck);
            cluster.on(leader);
            cluster.awaitFastMode(leader);
            eventually().until(() -> MarkerFile.inspect(stuck.dataDir()) instanceof Standing.Found.Clear);

            stuck.disk().setFsyncDelay(Duration.ofDays(1));
            WriteLoad load = new WriteLoad(cluster, List.of(leader)).awaitMore(300);
            assertThat(load.missingOn(leader)).isEmpty();

            leader.stop();
            eventually()
                    .until(() ->
                            stuck.mntr().getOrDefault("zk_orca_waiting", "").contains("waits for its disk"));
            assertThat(stuck.role().isServing()).isFalse();
            assertThat(stranded.get("/").await()).isEqualTo(Reply.CONNECTION_LOSS);

            cluster.heal();
            assertThat(load.missingOn(stuck)).isEmpty();
        }
    }
}
