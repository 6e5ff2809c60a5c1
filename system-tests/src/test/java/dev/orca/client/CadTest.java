package dev.orca.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.apache.zookeeper.CreateMode.PERSISTENT;
import static org.apache.zookeeper.ZooDefs.Ids.OPEN_ACL_UNSAFE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.orca.cad.Mode;
import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.Fault;
import dev.orca.examples.BulkLoadWithCurator;
import dev.orca.examples.DurableWrites;
import java.time.Duration;
import org.apache.zookeeper.KeeperException.ConnectionLossException;
import org.apache.zookeeper.ZooKeeper;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The promises, on servers that really lose plain writes. */
@Timeout(300)
class CadTest {
    private static final Duration SESSION = Duration.ofMinutes(5);

    private static Ensemble ensemble;

    @BeforeAll
    static void start() {
        ensemble = Ensemble.builder()
                .mode(Mode.CAD)
                .config("maxSessionTimeout", SESSION.toMillis())
                // Only a flush on demand saves a write.
                .config("orca.flushIntervalMs", 60_000)
                .allow(Fault.POWER_CUT, Fault.SLOW_DISK)
                .start();
        ensemble.awaitMode(Mode.CAD);
    }

    @AfterAll
    static void stop() {
        ensemble.close();
    }

    @Test
    void aDurableWriteSurvivesAPowerCut() throws Exception {
        try (OrcaClient orca = connect()) {
            create(orca, "/durable", Durability.DURABLE);
            cutPower();
            await().atMost(2, MINUTES)
                    .ignoreException(ConnectionLossException.class)
                    .until(() -> orca.zooKeeper().exists("/", false) != null);
            assertThat(orca.zooKeeper().exists("/durable", false)).isNotNull();
        }
    }

    @Test
    void aBarrierSavesWritesOrSaysThatItCannot() throws Exception {
        try (OrcaClient orca = connect()) {
            Barrier barrier = orca.newBarrier();
            create(orca, "/before-barrier", Durability.PLAIN);
            barrier.await();
            // Now nothing can be flushed, so the next write is sure to be lost.
            ensemble.servers().forEach(server -> server.disk().setFsyncDelay(SESSION));
            create(orca, "/after-barrier", Durability.PLAIN);

            cutPower();

            await().atMost(2, MINUTES).until(() -> !orca.zooKeeper().getState().isAlive());
            assertThatThrownBy(barrier::await).isInstanceOf(WritesInDoubtException.class);
        }
        try (OrcaClient next = connect()) {
            assertThat(next.zooKeeper().getChildren("/", false))
                    .contains("before-barrier")
                    .doesNotContain("after-barrier");
        }
    }

    @Test
    void theModeShowsUnderAChroot() throws Exception {
        try (OrcaClient orca = OrcaClient.connect(ensemble.connectString() + "/no/such/znode", SESSION)) {
            assertThat(orca.mode()).isEqualTo("cad");
            assertThatThrownBy(() -> orca.requireMode("linearizable")).isInstanceOf(WrongModeException.class);
        }
    }

    @Test
    void theExamplesRun() throws Exception {
        try (OrcaClient orca = connect()) {
            create(orca, "/examples", Durability.DURABLE);
            String[] arguments = {ensemble.connectString() + "/examples"};
            DurableWrites.main(arguments);
            BulkLoadWithCurator.main(arguments);

            ZooKeeper handle = orca.zooKeeper();
            assertThat(handle.getData("/examples/job-0000000000", false, null))
                    .asString(UTF_8)
                    .isEqualTo("done");
            assertThat(handle.getChildren("/examples/routes", false)).hasSize(100);
        }
    }

    private static OrcaClient connect() throws Exception {
        return OrcaClient.connect(ensemble.connectString(), SESSION, "cad");
    }

    private static void create(OrcaClient orca, String path, Durability durability) throws Exception {
        orca.create(path, null, OPEN_ACL_UNSAFE, PERSISTENT, durability);
    }

    private static void cutPower() {
        ensemble.powerCut(ensemble.servers());
        ensemble.servers().forEach(server -> server.disk().setFsyncDelay(Duration.ZERO));
        ensemble.start().awaitMode(Mode.CAD);
    }
}
