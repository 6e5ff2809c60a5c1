package dev.orca.system.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.orca.cad.Mode;
import dev.orca.ensemble.Damage;
import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.Flavor;
import dev.orca.ensemble.Role;
import dev.orca.ensemble.SelfSignedKey;
import dev.orca.ensemble.Server;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.zookeeper.ZooKeeper;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A witness beside ZooKeeper's other features, and beside ZooKeeper. */
class WitnessSettingsTest {
    private static final String PASSWORD = "for-this-test";
    private static final String LOGINS = """
            QuorumServer { %1$s required user_peer="%2$s"; };
            QuorumLearner { %1$s required username="peer" password="%2$s"; };
            """.formatted("org.apache.zookeeper.server.auth.DigestLoginModule", PASSWORD);

    @Test
    void aClientMovesOnEvenIfItWouldTakeAReadOnlyServer() throws Exception {
        try (TwoSites sites = new TwoSites(Ensemble.builder().jvmOptions("-Dreadonlymode.enabled=true"))) {
            sites.ledger.write(1);
            Server survivor = sites.ensemble.server(1);
            sites.assertTurnsAway(true);
            // A client shuffles its servers, so it takes a few to be sure that one has tried the witness first.
            String mostlyWitness = (sites.witness.address() + ",").repeat(3) + survivor.address();
            for (int i = 0; i < 3; i++) {
                try (Ledger.Session session =
                        new Ledger.Session(new ZooKeeper(mostlyWitness, 30_000, event -> {}, true))) {
                    await().atMost(Ledger.PATIENCE)
                            .until(() -> session.client().getState().isConnected());
                    assertThat(session.client().exists("/n0", false)).isNotNull();
                }
            }

            sites.ensemble.server(2).kill();
            sites.witness.kill();
            await().atMost(Ledger.PATIENCE).until(() -> survivor.role() == Role.READ_ONLY);
            survivor.kill();
            sites.witness.start();
            Ledger.awaitElection(sites.witness);
            // Any other server turns read-only after one tick, which is two seconds here.
            await().during(Duration.ofSeconds(4))
                    .atMost(Ledger.PATIENCE)
                    .until(() -> sites.witness.role() == Role.LOOKING);

            sites.assertTurnsAway(true);
            assertThat(sites.witness.command("isro")).isEqualTo("null");
        }
    }

    @Test
    void anObserverFindsItsMasterAmongTheDataVoters() throws Exception {
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        // Of the three that are given this port, only the data voter that follows may open it.
        try (TwoSites sites = new TwoSites(Ensemble.builder().observers(1).config("observerMasterPort", port))) {
            sites.ledger.write(3);

            sites.assertTurnsAway(false);
            assertThat(sites.ensemble.observers().get(0).role()).isEqualTo(Role.OBSERVER);
            assertThat(sites.witness.log()).doesNotContain("ObserverMaster");
        }
    }

    @Test
    void lendsOverQuorumTlsAndSasl(@TempDir Path folder) throws Exception {
        Path keys = SelfSignedKey.write(folder.resolve("keys.p12"), PASSWORD);
        Path logins = Files.writeString(folder.resolve("jaas.conf"), LOGINS);
        try (TwoSites sites = new TwoSites(Ensemble.builder()
                .config("sslQuorum", true)
                .config("ssl.quorum.keyStore.location", keys)
                .config("ssl.quorum.keyStore.password", PASSWORD)
                .config("ssl.quorum.trustStore.location", keys)
                .config("ssl.quorum.trustStore.password", PASSWORD)
                .config("fips-mode", false)
                .config("quorum.auth.enableSasl", true)
                .config("quorum.auth.learnerRequireSasl", true)
                .config("quorum.auth.serverRequireSasl", true)
                .jvmOptions("-Djava.security.auth.login.config=" + logins))) {
            sites.assertBorrows();

            assertThat(sites.witness.log())
                    .contains("Accepted TLS connection", "Successfully completed the authentication using SASL");
        }
    }

    @Test
    void followsNoZooKeeperLeader() throws Exception {
        try (Ensemble ensemble = Ensemble.builder()
                .mode(Mode.STOCK)
                .voters(2)
                .witnesses(1)
                .timeout(Ledger.PATIENCE)
                .build()) {
            List<Server> upstream = ensemble.dataVoters();
            upstream.forEach(server -> server.setFlavor(Flavor.ZOOKEEPER).start());
            ensemble.awaitServing();
            Server leader = ensemble.awaitLeader();
            Server witness = ensemble.server(3).start();

            await().atMost(Ledger.PATIENCE)
                    .until(() ->
                            witness.mntr().getOrDefault("zk_orca_waiting", "").contains("the leader runs ZooKeeper"));

            new Ledger(ensemble).write(leader, 3);
            assertThat(witness.role()).isEqualTo(Role.LOOKING);
            assertThat(leader.mntr().get("zk_synced_followers")).matches("1(\\.0)?");
            assertThat(new Damage(witness).records()).isEmpty();
        }
    }
}
