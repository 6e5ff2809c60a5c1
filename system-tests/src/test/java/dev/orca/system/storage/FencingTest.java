package dev.orca.system.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.orca.cad.Mode;
import dev.orca.ensemble.Damage;
import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.EnsembleBuilder;
import dev.orca.ensemble.Fault;
import dev.orca.ensemble.Flavor;
import dev.orca.ensemble.Role;
import dev.orca.ensemble.Server;
import dev.orca.server.recovery.LossConsent;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.server.DataTree;
import org.apache.zookeeper.server.persistence.FileTxnSnapLog;
import org.apache.zookeeper.server.persistence.TxnLog;
import org.junit.jupiter.api.Test;

/** Servers that have lost what they acknowledged, where only waiting keeps a write. */
class FencingTest {
    private static EnsembleBuilder builder() {
        return Ensemble.builder().mode(Mode.STOCK).separateLogDir().timeout(Ledger.PATIENCE);
    }

    @Test
    void anEmptiedServerDoesNotElectOneThatMissedAWrite() throws Exception {
        try (Ensemble ensemble = builder().start()) {
            Ledger ledger = new Ledger(ensemble);
            Server emptied = emptyOneHolderOfAWrite(ensemble, ledger);

            assertThat(Ledger.awaitWaiting(emptied, "is empty")).contains("have data");
            await().atMost(Ledger.PATIENCE).until(() -> emptied.log().contains("Waiting: this server is empty"));
            assertThat(ensemble.leader()).isEmpty();

            ensemble.start();
            ledger.assertHeldByAll();
        }
    }

    @Test
    void zooKeeperLosesThatWrite() throws Exception {
        try (Ensemble ensemble = builder().flavor(Flavor.ZOOKEEPER).start()) {
            Server emptied = emptyOneHolderOfAWrite(ensemble, new Ledger(ensemble));

            assertThat(Ledger.read(emptied.awaitServing())).isEmpty();
        }
    }

    /** Leaves the emptied server running with the one that never got a write, and so has only its epoch to show. */
    private static Server emptyOneHolderOfAWrite(Ensemble ensemble, Ledger ledger) throws Exception {
        List<Server> followers = ensemble.followers();
        Server stale = followers.get(0);
        Server emptied = followers.get(1);
        stale.kill();
        ledger.write(1);
        ensemble.kill(ensemble.running());
        new Damage(emptied).emptyVolume();
        stale.start();
        await().atMost(Ledger.PATIENCE).until(() -> stale.log().contains("LOOKING"));
        return emptied.start();
    }

    @Test
    void aLogThatLostItsEndInAPowerCutDoesNotElectOneThatMissedAWrite() throws Exception {
        try (Ensemble ensemble = builder().allow(Fault.POWER_CUT).start()) {
            Ledger ledger = new Ledger(ensemble);
            Server stale = ensemble.followers().get(0);
            Server cut = ensemble.followers().get(1);
            long first = ledger.write(1).get(0);
            ensemble.syncDisks();
            stale.kill();
            // Only these two have this write, and their flushed zxids on disk may not show it yet.
            ledger.write(1);
            ensemble.powerCut(ensemble.running());
            Damage damage = new Damage(cut);
            damage.cut(damage.record(first), 0);

            ensemble.launch(List.of(stale, cut));

            assertThat(Ledger.awaitWaiting(cut, "may lack later ones")).contains("--accept-loss");
            await().atMost(Ledger.PATIENCE).until(() -> cut.log().contains("Waiting: this server is fenced"));
            assertThat(ensemble.leader()).isEmpty();
            ensemble.start();
            ledger.assertHeldByAll();
        }
    }

    @Test
    void withEveryLogGoneTheEnsembleNamesTheLossAndWaitsForConsent() throws Exception {
        try (Ensemble ensemble =
                builder().jvmOptions("-Dreadonlymode.enabled=true").start()) {
            await().atMost(Ledger.PATIENCE).until(() -> ensemble.followers().size() == 2);
            ZooKeeper holder = ensemble.connect(Duration.ofSeconds(40), event -> {});
            Ledger ledger = new Ledger(ensemble);
            long kept = ledger.write(1).get(0);
            ledger.write(1);
            ensemble.stop(ensemble.servers());
            for (Server server : ensemble.servers()) {
                snapshotAt(server, kept);
            }
            ensemble.servers().forEach(server -> new Damage(server).deleteLogs());

            ensemble.launch(ensemble.servers());

            for (Server server : ensemble.servers()) {
                assertThat(Ledger.awaitWaiting(server, "is fenced")).contains("lacks transaction", "--accept-loss");
                await().atMost(Ledger.PATIENCE).until(() -> server.log().contains("Waiting: this server is fenced"));
                assertThat(server.command("srvr")).contains("not currently serving");
            }
            for (Server server : ensemble.servers()) {
                LossConsent.grant(server.dataDir());
            }
            await().atMost(Ledger.PATIENCE).until(() -> ensemble.followers().size() == 2);
            assertThat(Ledger.read(ensemble.awaitLeader())).containsOnlyKeys("n0");
            await().atMost(Ledger.PATIENCE).until(() -> holder.getState() == ZooKeeper.States.CLOSED);
        }
    }

    /** Gives a stopped server the snapshot that it would have taken at this zxid. */
    private static void snapshotAt(Server server, long zxid) throws Exception {
        FileTxnSnapLog files = new FileTxnSnapLog(
                server.dataLogDir().toFile(), server.dataDir().toFile());
        DataTree tree = new DataTree();
        ConcurrentHashMap<Long, Integer> sessions = new ConcurrentHashMap<>();
        try (TxnLog.TxnIterator log = files.readTxnLog(0)) {
            do {
                files.processTransaction(log.getHeader(), tree, sessions, log.getTxn());
            } while (tree.lastProcessedZxid < zxid && log.next());
        }
        files.save(tree, sessions, true);
        files.close();
    }

    @Test
    void besideZooKeeperADamagedServerResyncsFromTheLeader() throws Exception {
        EnsembleBuilder mixed = builder().eachServer(server -> {
            if (server.id() > 1) {
                server.setFlavor(Flavor.ZOOKEEPER);
            }
        });
        try (Ensemble ensemble = mixed.start()) {
            Ledger ledger = new Ledger(ensemble);
            long zxid = ledger.write(5).get(2);
            Server orca = ensemble.server(1);
            orca.stop();
            Damage damage = new Damage(orca);
            damage.zeroFrom(damage.record(zxid));

            ensemble.start();

            ledger.assertHeldByAll();
            assertThat(orca.role()).isEqualTo(Role.FOLLOWER);
            assertThat(orca.mntr().get("zk_orca_last_repair")).contains("snapshot from the leader");
            assertThat(ensemble.server(2).log()).doesNotContain("partial/short message", "Invalid configLength");
        }
    }
}
