package dev.orca.system;

import static dev.orca.system.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.cad.Mode;
import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.Flavor;
import dev.orca.ensemble.Role;
import dev.orca.ensemble.Server;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.zookeeper.CreateMode;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Situations that people who run ZooKeeper meet. */
class FieldFaultsTest {
    private static Cluster cluster;
    private static Ensemble ensemble;

    private Server leader;
    private List<Server> followers;

    @BeforeAll
    static void start() throws IOException {
        cluster = new Cluster("field", Flavor.orca(Mode.CAD), builder -> {});
        ensemble = cluster.ensemble;
    }

    @AfterAll
    static void close() {
        cluster.close();
    }

    @BeforeEach
    void heal() {
        ensemble.servers().forEach(server -> server.editConfig(UnaryOperator.identity()));
        leader = cluster.heal();
        followers = ensemble.followers();
    }

    /** The old leader returns with creates that only it has, from a session that the others have since expired. */
    @Test
    void noEphemeralOutlivesItsSessionWhenTheLeaderDiesAroundTheCreate() {
        String parent = cluster.newPath();
        Client doomed = cluster.newClient(leader, Duration.ofSeconds(3));
        doomed.create(parent, "").ok();
        doomed.create(parent + "/committed", "", CreateMode.EPHEMERAL).ok();
        IntStream.range(0, 50).forEach(i -> doomed.create(parent + "/racing-" + i, "", CreateMode.EPHEMERAL));
        ensemble.network().isolate(leader);
        Reply.assertHeld(List.of(doomed.create(parent + "/leader-only", "", CreateMode.EPHEMERAL)));

        leader.kill();
        ensemble.network().heal();
        Client survivor = cluster.on(ensemble.awaitLeader(followers));
        eventually().until(() -> survivor.children(parent).await().isEmpty());
        cluster.heal();

        for (Server server : ensemble.servers()) {
            assertThat(cluster.on(server).children(parent).await()).isEmpty();
            assertThat(server.command("dump")).doesNotContain(parent + "/");
        }
    }

    @Test
    void writesAndSessionsHoldWhileBothFollowersFsyncTakesFourSeconds() throws IOException {
        assertThatWritesGoOnWithSlowFollowers(cluster);
        // A missed heartbeat means slow mode, and three of these fsyncs to get back. A busy machine must not miss one.
        try (Cluster saucr = new Cluster(
                "field",
                Flavor.orca(Mode.SAUCR),
                builder -> builder.config("orca.heartbeatMs", 500)
                        .config("orca.leaseMs", 2000)
                        .config("orca.removalMs", 2500))) {
            assertThatWritesGoOnWithSlowFollowers(saucr);
        }
    }

    /** At the disk's pace, these writes would take a quarter of an hour. */
    private static void assertThatWritesGoOnWithSlowFollowers(Cluster target) {
        Server targetLeader = target.heal();
        target.awaitFastMode(targetLeader);
        WriteLoad load = new WriteLoad(target, target.ensemble.servers()).awaitMore(50);

        target.slowDisks(target.ensemble.followers(), Duration.ofSeconds(4));
        load.awaitMore(700);
        target.releaseDisks();

        assertThat(load.missingOn(targetLeader)).isEmpty();
        assertThat(load.errors()).isEmpty();
    }

    /** The transaction that closes it lists every path, and is three times what ZooKeeper will read back. */
    @Test
    void aSessionWithFifteenThousandEphemeralsClosesAndTheServersRestart() throws InterruptedException {
        String parent = cluster.newPath();
        Client owner = cluster.newClient(leader);
        owner.create(parent, "").ok();
        List<Reply> creates = new ArrayList<>();
        for (int i = 0; i < 15_000; i++) {
            creates.add(owner.create(parent + "/" + "%0190d".formatted(i), "", CreateMode.EPHEMERAL));
        }
        creates.forEach(Reply::ok);

        owner.zk().close();
        assertThat(cluster.on(leader).descendants(parent).await()).isEqualTo("0");
        ensemble.kill(ensemble.servers());
        cluster.heal();

        for (Server server : ensemble.servers()) {
            assertThat(cluster.newClient(server).descendants(parent).await()).isEqualTo("0");
            assertThat(server.metric("zk_orca_repairs")).isZero();
        }
    }

    @Test
    void aConfigAsPeopleSaveItStartsAndAWrongOneIsNamed() {
        Server server = followers.get(0);
        server.stop();

        server.editConfig(text -> text.replace("syncLimit=80", "syncLimit=ten")).start();
        assertThat(server.awaitExit()).isEqualTo(2);
        assertThat(server.failure().orElseThrow())
                .contains(server.configFile() + ":3: syncLimit: expected a whole number");
        assertThat(server.log()).doesNotContain("\tat ");

        server.editConfig(text -> "\ufeff"
                + text.replace("tickTime=500", " tickTime = 500 # half a second")
                        .replace("\n", " \r\n"));
        assertThat(server.start().awaitServing().command("conf")).contains("tickTime=500");
    }

    @Test
    void ruokAnswersWithNoQuorumAndMntrTellsAliveFromReady() {
        ensemble.stop(List.of(leader, followers.get(0)));
        Server last = followers.get(1);
        eventually().until(() -> last.role() == Role.LOOKING);

        assertThat(last.command("ruok")).isEqualTo("imok");
        assertThat(last.mntr()).doesNotContainKey("zk_server_state").containsEntry("zk_orca_active_member", "0");
    }

    @Test
    void sigtermOfAllUnderLoadLosesNotEvenAnUnreadWrite() {
        WriteLoad load = new WriteLoad(cluster, ensemble.servers()).awaitMore(200);

        ensemble.stop(ensemble.servers());
        load.stop();
        ensemble.powerCut(ensemble.servers());

        assertThat(load.missingOn(cluster.heal())).isEmpty();
    }

    /** The counter-example to {@link SaucrCrashTest}. */
    @Test
    void upstreamWithoutForceSyncLosesAcknowledgedWritesToPowerCutsInTurn() throws IOException {
        try (Cluster weak = new Cluster("field", Flavor.ZOOKEEPER_NOSYNC, builder -> {})) {
            WriteLoad load = new WriteLoad(weak, weak.ensemble.servers());
            weak.ensemble.syncDisks();
            load.awaitMore(100);

            weak.ensemble.powerCut(weak.ensemble.servers(), SaucrCrashTest.GAP);
            load.stop();

            assertThat(load.missingFor(weak.newClient(weak.heal()))).hasSizeGreaterThanOrEqualTo(90);
        }
    }
}
