package dev.orca.system.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.orca.cad.Mode;
import dev.orca.ensemble.Damage;
import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.Fault;
import dev.orca.ensemble.Role;
import dev.orca.ensemble.Server;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Each kind of damage on a follower alone and on the leader alone, while the others serve, and on all at once. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class EachVictimTest {
    private static Ensemble ensemble;
    private static Ledger ledger;

    enum Victim {
        FOLLOWER,
        LEADER,
        ALL;

        List<Server> pick() {
            return switch (this) {
                case FOLLOWER -> List.of(ensemble.followers().get(0));
                case LEADER -> List.of(ensemble.awaitLeader());
                case ALL -> ensemble.servers();
            };
        }
    }

    @BeforeAll
    static void start() {
        ensemble = Ensemble.builder()
                .mode(Mode.STOCK)
                .allow(Fault.DISK_ERRORS)
                .timeout(Ledger.PATIENCE)
                .start();
        ledger = new Ledger(ensemble);
    }

    @AfterAll
    static void stop() {
        ensemble.close();
    }

    /** The first: with no snapshot anywhere, only a log that no resync has replaced will do. */
    @Order(1)
    @ParameterizedTest
    @CsvSource({
        "SNAPSHOTS_DELETED, ALL",
        "SNAPSHOTS_DELETED, FOLLOWER",
        "SNAPSHOTS_DELETED, LEADER",
        "EPOCH_LOWERED_OR_NULS, ALL",
        "EPOCH_LOWERED_OR_NULS, FOLLOWER",
        "EPOCH_LOWERED_OR_NULS, LEADER",
        "FLIPPED_BYTE, ALL",
        "FLIPPED_BYTE, FOLLOWER",
        "FLIPPED_BYTE, LEADER",
        "LOG_CUT_TO_8_BYTES, FOLLOWER",
        "LOG_CUT_TO_8_BYTES, LEADER"
    })
    void damageHeals(Harm harm, Victim victim) throws Exception {
        List<Long> written = ledger.write(8);
        List<Server> victims = victim.pick();
        ensemble.kill(victims);
        victims.forEach(server -> harm.inflict(server, written));

        ensemble.start();

        ledger.assertHeldByAll();
        victims.forEach(server -> assertThat(server.metric("zk_orca_repairs")).isPositive());
    }

    @ParameterizedTest
    @EnumSource(names = {"FOLLOWER", "LEADER"})
    void anEmptiedVolumeIsRefilled(Victim victim) throws Exception {
        ledger.write(3);
        Server emptied = victim.pick().get(0);
        emptied.kill();
        new Damage(emptied).emptyVolume();

        ensemble.start();

        ledger.assertHeldByAll();
    }

    @ParameterizedTest
    @EnumSource
    void aDiskThatFillsUnderLoadStopsItsServerWithTheCauseAndLosesNothing(Victim victim) throws Exception {
        List<Server> victims = victim.pick();
        Set<String> acknowledged = ConcurrentHashMap.newKeySet();
        AtomicBoolean writing = new AtomicBoolean(true);
        try (Ledger.Session session = new Ledger.Session(ensemble.awaitLeader())) {
            keepWriting(session.client(), writing, acknowledged);
            await().atMost(Ledger.PATIENCE).until(() -> acknowledged.size() > 50);
            victims.forEach(server -> server.disk().fill());
            await().atMost(Ledger.PATIENCE).until(() -> haveStopped(victims));
            assertThat(victims)
                    .filteredOn(server -> !server.isRunning())
                    .allSatisfy(server -> assertThat(server.log()).contains("No space left"));
            ensemble.kill(victims);
            writing.set(false);
            victims.forEach(server -> server.disk().repair());
            ensemble.start();
        }

        ledger.assertHeldByAll();
        for (Server server : ensemble.servers()) {
            try (Ledger.Session session = new Ledger.Session(server)) {
                session.client().sync("/");
                assertThat(session.client().getChildren("/", false)).containsAll(acknowledged);
            }
        }
    }

    /** A server that loses its quorum first may never write again, and so runs on. */
    private static boolean haveStopped(List<Server> servers) {
        boolean serving = servers.stream().map(Server::role).anyMatch(Role::isServing);
        return !serving && !servers.stream().allMatch(Server::isRunning);
    }

    private static void keepWriting(ZooKeeper client, AtomicBoolean writing, Set<String> acknowledged) {
        client.create(
                "/load",
                null,
                ZooDefs.Ids.OPEN_ACL_UNSAFE,
                CreateMode.PERSISTENT_SEQUENTIAL,
                (code, path, context, name) -> {
                    if (code == KeeperException.Code.OK.intValue()) {
                        acknowledged.add(name.substring(1));
                    }
                    if (writing.get() && client.getState().isAlive()) {
                        keepWriting(client, writing, acknowledged);
                    }
                },
                null);
    }
}
