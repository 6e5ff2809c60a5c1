package dev.orca.system.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.orca.cad.Mode;
import dev.orca.ensemble.Damage;
import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.Fault;
import dev.orca.ensemble.Server;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.admin.ZooKeeperAdmin;
import org.apache.zookeeper.server.ZKDatabase;
import org.apache.zookeeper.server.persistence.FileTxnSnapLog;
import org.apache.zookeeper.txn.ErrorTxn;
import org.apache.zookeeper.txn.TxnHeader;
import org.junit.jupiter.api.Test;

/** Damage that no start would notice. */
class RunningServerTest {
    @Test
    void theScrubMendsALogAndAQuorumOutvotesAWrongTree() throws Exception {
        try (Ensemble ensemble = Ensemble.builder()
                .mode(Mode.STOCK)
                .config("orca.scrubIntervalMs", 300)
                .timeout(Ledger.PATIENCE)
                .start()) {
            Ledger ledger = new Ledger(ensemble);
            long zxid = ledger.write(5).get(2);
            Server leader = ensemble.awaitLeader();
            Damage damage = new Damage(leader);

            damage.flip(damage.record(zxid), 50);

            await().atMost(Ledger.PATIENCE).until(() -> leader.metric("zk_orca_repairs") == 1);
            assertThat(damage.records()).extracting(Damage.LogRecord::zxid).contains(zxid - 1, zxid, zxid + 1);

            Damage idle = new Damage(ensemble.followers().get(1));
            idle.deleteSnapshots();
            await().atMost(Ledger.PATIENCE).until(() -> !idle.snapshots().isEmpty());

            Server wrong = ensemble.followers().get(0);
            wrong.stop();
            forgeSnapshot(wrong, "/n1");
            wrong.setConfig("orca.onDivergence", "report").start().awaitServing();
            assertThat(Ledger.read(wrong)).containsEntry("n1", "forged");
            await().atMost(Ledger.PATIENCE).until(() -> wrong.mntr().containsKey("zk_orca_diverged"));

            wrong.removeConfig("orca.onDivergence").restart();

            await().atMost(Ledger.PATIENCE)
                    .until(() ->
                            wrong.mntr().getOrDefault("zk_orca_last_repair", "").contains("differs"));
            ledger.assertHeldByAll();
            assertThat(leader.metric("zk_orca_repairs")).isEqualTo(1);
        }
    }

    @Test
    void aVoterThatAReconfigAddedIsLentRecords() throws Exception {
        try (Ensemble ensemble = Ensemble.builder()
                .mode(Mode.STOCK)
                .voters(2)
                .spares(1)
                .timeout(Ledger.PATIENCE)
                .start()) {
            Server added = ensemble.spares().get(0).start().awaitServing();
            ZooKeeperAdmin admin = ensemble.connect();
            admin.reconfigure(added.voterSpec(), null, null, -1, null);
            admin.close();
            Ledger ledger = new Ledger(ensemble);
            List<Long> written = ledger.write(8);
            added.stop();
            Harm.FLIPPED_BYTE.inflict(added, written);

            added.start();

            ledger.assertHeldByAll();
            assertThat(added.mntr().get("zk_orca_last_repair")).contains("fetched the records");
        }
    }

    @Test
    void aPowerCutJustAfterTheFirstStartLosesNothing() throws Exception {
        try (Ensemble ensemble = Ensemble.builder()
                .mode(Mode.STOCK)
                .allow(Fault.POWER_CUT)
                .timeout(Ledger.PATIENCE)
                .start()) {
            Ledger ledger = new Ledger(ensemble);
            ledger.write(5);

            ensemble.powerCut(ensemble.servers());
            ensemble.start();

            ledger.assertHeldByAll();
            ensemble.servers()
                    .forEach(server ->
                            assertThat(server.metric("zk_orca_repairs")).isZero());
        }
    }

    /** Leaves a snapshot with a wrong value that its checksum and its digest both vouch for. */
    private static void forgeSnapshot(Server server, String path) throws Exception {
        FileTxnSnapLog files = new FileTxnSnapLog(
                server.dataLogDir().toFile(), server.dataDir().toFile());
        ZKDatabase database = new ZKDatabase(files);
        long zxid = database.loadDataBase();
        database.getDataTree().setData(path, "forged".getBytes(StandardCharsets.UTF_8), 0, zxid, 0);
        database.processTxn(new TxnHeader(0, 0, zxid, 0, OpCode.error), new ErrorTxn(0), null);
        files.save(database.getDataTree(), database.getSessionWithTimeOuts(), true);
        files.close();
    }
}
