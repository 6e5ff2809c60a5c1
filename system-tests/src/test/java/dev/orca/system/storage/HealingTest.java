package dev.orca.system.storage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.cad.Mode;
import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.Fault;
import dev.orca.ensemble.Server;
import java.util.Collections;
import java.util.List;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.ZooDefs;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Damage that stops ZooKeeper, on one ensemble that has to heal each time. */
class HealingTest {
    private static Ensemble ensemble;
    private static Ledger ledger;

    @BeforeAll
    static void start() {
        ensemble = Ensemble.builder()
                .mode(Mode.STOCK)
                .separateLogDir()
                .allow(Fault.DISK_ERRORS)
                .timeout(Ledger.PATIENCE)
                .start();
        ledger = new Ledger(ensemble);
    }

    @AfterAll
    static void stop() {
        ensemble.close();
    }

    @ParameterizedTest
    @EnumSource(Harm.class)
    void aFollowerAndTheLeaderHealFromTheThirdServerBeforeAnyElection(Harm harm) throws Exception {
        List<Long> written = ledger.write(8);
        List<Server> victims = List.of(ensemble.followers().get(0), ensemble.awaitLeader());
        ensemble.kill(victims);
        victims.forEach(victim -> harm.inflict(victim, written));

        ensemble.start();

        ledger.assertHeldByAll();
        victims.forEach(victim -> assertThat(victim.metric("zk_orca_repairs")).isPositive());
    }

    @Test
    void aDifferentRecordIsBadOnEachServer() throws Exception {
        List<Long> written = ledger.write(8);
        ensemble.kill(ensemble.servers());
        ensemble.servers().forEach(server -> Harm.FLIPPED_BYTE.inflict(server, written));

        ensemble.start();

        ledger.assertHeldByAll();
        for (Server server : ensemble.servers()) {
            assertThat(server.mntr().get("zk_orca_last_repair"))
                    .contains("0x" + Long.toHexString(written.get(2 * server.id())));
        }
    }

    @Test
    void eachServerHasAnotherKindOfDamage() throws Exception {
        List<Long> written = ledger.write(8);
        ensemble.kill(ensemble.servers());
        Harm.LOG_CUT_TO_8_BYTES.inflict(ensemble.server(1), written);
        Harm.EPOCH_LOWERED_OR_NULS.inflict(ensemble.server(2), written);
        Harm.FLIPPED_BYTE.inflict(ensemble.server(2), written);
        Harm.FLIPPED_BYTE.inflict(ensemble.server(3), written);
        Harm.SNAPSHOTS_DELETED.inflict(ensemble.server(3), written);

        ensemble.start();

        ledger.assertHeldByAll();
    }

    @Test
    void closingASessionWithThousandsOfEphemeralsLeavesALogThatIsReadBack() throws Exception {
        try (Ledger.Session session = new Ledger.Session(ensemble.awaitLeader())) {
            session.client().create("/locks", null, ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
            Op create = Op.create(
                    "/locks/" + "e".repeat(183), null, ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.EPHEMERAL_SEQUENTIAL);
            for (int batch = 0; batch < 30; batch++) {
                session.client().multi(Collections.nCopies(500, create));
            }
        }
        ledger.write(1);
        ensemble.kill(ensemble.servers());

        ensemble.start();

        ledger.assertHeldByAll();
        for (Server server : ensemble.servers()) {
            assertThat(server.metric("zk_orca_repairs")).isZero();
            assertThat(server.metric("zk_ephemerals_count")).isZero();
        }
    }

    @Test
    void aServerWhoseDiskFillsStopsWithTheCauseAndRejoins() throws Exception {
        Server victim = ensemble.followers().get(0);
        victim.disk().fill();
        // Opening a session is a write.
        new Ledger.Session(ensemble.awaitLeader()).close();

        assertThat(victim.awaitExit()).isNotZero();
        assertThat(victim.log()).contains("No space left");
        ledger.write(3);
        victim.disk().repair();
        ensemble.start();

        ledger.assertHeldByAll();
    }
}
