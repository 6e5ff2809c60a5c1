package dev.orca.system;

import static dev.orca.system.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.cad.Mode;
import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.Flavor;
import java.io.IOException;
import java.util.List;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException.Code;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** In {@code cad} a session's writes survive as a prefix: one that has lost a write expires, and no other does. */
class SessionPrefixTest {
    private static final String EXPIRED = Code.SESSIONEXPIRED.name();

    private static Cluster cluster;
    private static Ensemble ensemble;

    private String path;

    @BeforeAll
    static void start() throws IOException {
        cluster = new Cluster("prefix", Flavor.orca(Mode.CAD), builder -> {});
        ensemble = cluster.ensemble;
    }

    @AfterAll
    static void close() {
        cluster.close();
    }

    @BeforeEach
    void heal() {
        path = cluster.newPath();
        Client client = cluster.on(cluster.heal());
        client.create(path, "").ok();
        client.create(path + "-quiet", "").ok();
        client.sync().ok();
    }

    /** Each reads after the lost writes, which is when the Java client would take a zxid that hides or shares them. */
    @Test
    void aPowerCutExpiresTheSessionsThatLostAWriteAndNoOther() {
        List<Client> writers =
                ensemble.servers().stream().map(cluster::newClient).toList();
        List<Client> holders =
                ensemble.servers().stream().map(cluster::newClient).toList();
        writers.forEach(writer -> writer.create(path + "/writer-", "", CreateMode.EPHEMERAL_SEQUENTIAL)
                .ok());
        holders.forEach(holder -> holder.create(path + "-quiet/lock-", "", CreateMode.EPHEMERAL_SEQUENTIAL)
                .ok());

        cluster.hangDisks();
        for (Client writer : writers) {
            writer.create(path + "/" + writer.zk().getSessionId(), "").ok();
        }
        writers.forEach(writer -> writer.get(path + "-quiet").ok());
        holders.forEach(holder -> holder.get(path + "-quiet").ok());
        ensemble.powerCut(ensemble.servers());
        Client witness = cluster.newClient(cluster.heal());

        for (Client writer : writers) {
            assertThat(Client.answerTo(() -> writer.create(path + "/ready", "")))
                    .isEqualTo(EXPIRED);
        }
        eventually().until(() -> witness.children(path).await().isEmpty());
        for (Client holder : holders) {
            assertThat(Client.answerTo(() -> holder.descendants(path + "-quiet")))
                    .isEqualTo("3");
        }
    }

    @Test
    void aSessionWhoseWritesSurvivedGoesOn() {
        Client writer = cluster.newClient(ensemble.followers().get(0));
        cluster.hangDisks();
        writer.create(path + "/kept", "").ok();
        ensemble.kill(ensemble.servers());
        cluster.heal();

        assertThat(Client.answerTo(() -> writer.children(path))).isEqualTo("kept");
    }

    @Test
    void noClientCanForgeTheRecordOfLostWrites() {
        Client client = cluster.on(ensemble.followers().get(0));

        assertThat(client.set("/zookeeper/quota", "x").await()).isEqualTo(Code.NOAUTH.name());
        assertThat(client.children("/zookeeper").await()).isEqualTo("config,quota");
    }
}
