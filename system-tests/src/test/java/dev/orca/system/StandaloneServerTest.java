package dev.orca.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.cad.Mode;
import dev.orca.ensemble.Damage;
import dev.orca.ensemble.Flavor;
import dev.orca.ensemble.Server;
import dev.orca.server.recovery.LossConsent;
import java.io.IOException;
import java.util.List;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException.Code;
import org.junit.jupiter.api.Test;

/** One server, with the modes and the storage checks of an ensemble. */
class StandaloneServerTest {
    private static Cluster standalone(String name, Flavor flavor) throws IOException {
        return new Cluster(name, flavor, builder -> builder.voters(1).config("standaloneEnabled", true));
    }

    @Test
    void inCadAPowerCutExpiresTheSessionThatLostAWriteAndNoZxidIsUsedTwice() throws Exception {
        try (Cluster cluster = standalone("alone-cad", Flavor.orca(Mode.CAD))) {
            Server server = cluster.ensemble.server(1);
            Client writer = cluster.newClient(server);
            Client holder = cluster.newClient(server);
            holder.create("/lock", "", CreateMode.EPHEMERAL).ok();

            cluster.hangDisks();
            writer.create("/lost", "").ok();
            long lostZxid = server.metric("zk_orca_applied_zxid");
            Reply.assertHeld(List.of(holder.get("/lost")));
            server.powerCut();
            cluster.releaseDisks();
            server.start().awaitServing();

            assertThat(Client.answerTo(() -> writer.create("/ready", ""))).isEqualTo(Code.SESSIONEXPIRED.name());
            assertThat(Client.answerTo(() -> holder.exists("/lock"))).isEqualTo(Reply.OK);
            assertThat(holder.exists("/lost").await()).isEqualTo(Reply.NO_NODE);
            assertThat(holder.zk().setData("/lock", null, -1).getMzxid() >> 32).isGreaterThan(lostZxid >> 32);
            assertThat(server.mntr()).containsEntry("zk_server_state", "standalone");
        }
    }

    @Test
    void logsWithoutASnapshotAreRefusedUntilTheOperatorTrustsThem() throws Exception {
        try (Cluster cluster = standalone("alone-only-logs", Flavor.ZOOKEEPER)) {
            Server server = cluster.ensemble.server(1);
            cluster.newClient(server).create("/kept", "since 3.4").ok();
            server.stop();
            new Damage(server).deleteSnapshots();

            assertThat(server.setFlavor(Flavor.orca(Mode.STOCK)).start().awaitExit())
                    .isNotZero();
            assertThat(server.log()).contains("snapshot.trust.empty=true");

            server.setConfig("snapshot.trust.empty", true).start().awaitServing();
            assertThat(cluster.newClient(server).get("/kept").ok()).isEqualTo("since 3.4");
        }
    }

    @Test
    void itTakesZooKeepersDataRefusesItOnceDamagedAndGivesItBack() throws Exception {
        try (Cluster cluster = standalone("alone-damaged", Flavor.ZOOKEEPER)) {
            Server server = cluster.ensemble.server(1);
            cluster.newClient(server).create("/kept", "by ZooKeeper").ok();
            server.setFlavor(Flavor.orca(Mode.LINEARIZABLE)).restart();
            Client client = cluster.newClient(server.awaitServing());
            client.create("/damaged", "").ok();
            long zxid = client.zk().exists("/damaged", false).getCzxid();
            assertThat(zxid >> 32).isZero();
            client.create("/later", "").ok();
            server.stop();

            Damage damage = new Damage(server);
            damage.flip(damage.record(zxid), 30);

            assertThat(server.start().awaitExit()).isNotZero();
            assertThat(server.log()).contains("data is damaged", "orca recover --accept-loss");
            LossConsent.grant(server.dataDir());
            assertThat(cluster.newClient(server.start().awaitServing())
                            .children("/")
                            .ok())
                    .isEqualTo("kept,zookeeper");
            server.setFlavor(Flavor.ZOOKEEPER).restart();
            assertThat(cluster.newClient(server.awaitServing()).get("/kept").ok())
                    .isEqualTo("by ZooKeeper");
        }
    }
}
