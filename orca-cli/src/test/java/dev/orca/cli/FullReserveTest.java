package dev.orca.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.orca.cad.Mode;
import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.Server;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooKeeper;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** One site stays down until the reserve is full, and the operator takes each way out that the leader names. */
class FullReserveTest {
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final byte[] VALUE = new byte[20_000];

    private final List<String> acknowledged = new ArrayList<>();
    private Ensemble ensemble;
    private Server leader;
    private Server lost;
    private Server witness;
    private ZooKeeper writer;

    @BeforeEach
    void fillTheReserve() throws Exception {
        ensemble = Ensemble.builder()
                .mode(Mode.LINEARIZABLE)
                .voters(2)
                .witnesses(1)
                .spares(1)
                .config("orca.witnessReserveMb", 1)
                .timeout(PATIENCE)
                .start();
        leader = ensemble.awaitLeader();
        lost = ensemble.followers().get(0);
        witness = ensemble.server(3);
        lost.kill();
        writer = leader.connect();
        while (writeUnlessFull("n" + acknowledged.size())) {
            assertThat(acknowledged).hasSizeLessThan((1 << 20) / VALUE.length);
        }

        assertThat(Orca.run("status", leader.address(), witness.address()).output())
                .contains(
                        "reserve of witness 3 is full",
                        "Bring a data voter back",
                        "orca member replace",
                        "orca.witnessReserveMb");
        assertThat(acknowledged).hasSizeGreaterThan(30);
        assertAllKeptOn(leader);
    }

    private boolean writeUnlessFull(String name) {
        CompletableFuture<Integer> reply = new CompletableFuture<>();
        writer.create(
                "/" + name,
                VALUE,
                Ids.OPEN_ACL_UNSAFE,
                CreateMode.PERSISTENT,
                (code, a, b, c) -> reply.complete(code),
                null);
        await().atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(10))
                .until(() -> reply.isDone() || leader.mntr().containsKey("zk_orca_waiting"));
        return reply.getNow(-1) == 0 && acknowledged.add(name);
    }

    @AfterEach
    void stop() throws InterruptedException {
        ensemble.close();
        writer.close();
    }

    @Test
    void theDataVoterComesBack() throws Exception {
        lost.start();

        assertWritesGoOn(lost);
        await().atMost(PATIENCE).until(() -> witness.metric("zk_orca_reserve_used_bytes") < 1 << 19);
    }

    @Test
    void theWitnessGetsALargerReserve() throws Exception {
        witness.setConfig("orca.witnessReserveMb", 8).restart();

        assertWritesGoOn(leader);
    }

    @Test
    void theDataVoterIsReplaced() throws Exception {
        String local = "--config=" + leader.configFile();
        assertThat(Orca.run("member", "remove", lost.id(), local).assertExit(1)).contains("a witness holds no tree");
        Server spare = ensemble.server(4).start();

        Orca.run("member", "replace", lost.id(), spare.voterSpec(), local, "--wait=60")
                .assertExit(0);

        assertWritesGoOn(spare);
        leader.kill();
        assertThat(ensemble.awaitLeader()).isEqualTo(spare);
        assertAllKeptOn(spare);
    }

    private void assertWritesGoOn(Server through) throws Exception {
        ensemble.awaitServing();
        await().atMost(PATIENCE).until(() -> !ensemble.awaitLeader().mntr().containsKey("zk_orca_waiting"));
        try (ZooKeeper client = through.connect()) {
            client.create("/after", VALUE, Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
            acknowledged.add("after");
        }
        assertAllKeptOn(through);
    }

    private void assertAllKeptOn(Server server) throws Exception {
        try (ZooKeeper reader = server.connect()) {
            assertThat(reader.getChildren("/", false)).containsAll(acknowledged);
        }
    }
}
