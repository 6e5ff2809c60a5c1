package dev.orca.system.storage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.cad.Mode;
import dev.orca.ensemble.Damage;
import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.SelfSignedKey;
import dev.orca.ensemble.Server;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Repair among three voters and an observer, over election connections that demand TLS and SASL. */
class SecuredRepairTest {
    private static final String PASSWORD = "for-this-test";
    private static final String LOGINS = """
            QuorumServer { %1$s required user_peer="%2$s"; };
            QuorumLearner { %1$s required username="peer" password="%2$s"; };
            """.formatted("org.apache.zookeeper.server.auth.DigestLoginModule", PASSWORD);

    private static Ensemble ensemble;
    private static Ledger ledger;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        Path keys = SelfSignedKey.write(folder.resolve("keys.p12"), PASSWORD);
        Path logins = Files.writeString(folder.resolve("jaas.conf"), LOGINS);
        ensemble = Ensemble.builder()
                .mode(Mode.CAD)
                .observers(1)
                .config("sslQuorum", true)
                .config("ssl.quorum.keyStore.location", keys)
                .config("ssl.quorum.keyStore.password", PASSWORD)
                .config("ssl.quorum.trustStore.location", keys)
                .config("ssl.quorum.trustStore.password", PASSWORD)
                .config("fips-mode", false)
                .config("quorum.auth.enableSasl", true)
                .config("quorum.auth.learnerRequireSasl", true)
                .config("quorum.auth.serverRequireSasl", true)
                .jvmOptions("-Djava.security.auth.login.config=" + logins)
                .timeout(Ledger.PATIENCE)
                .start();
        ledger = new Ledger(ensemble);
    }

    @AfterAll
    static void stop() {
        ensemble.close();
    }

    @Test
    void aDifferentRecordIsBadOnEachVoterAndOnTheObserver() throws Exception {
        List<Long> written = ledger.write(10);
        ensemble.stop(ensemble.servers());
        ensemble.servers().forEach(server -> Harm.FLIPPED_BYTE.inflict(server, written));

        ensemble.start();

        ledger.assertHeldByAll();
        ensemble.servers().forEach(SecuredRepairTest::assertFetchedRecords);
        assertThat(ensemble.server(1).log())
                .contains("Accepted TLS connection", "Successfully completed the authentication using SASL");
    }

    @Test
    void anObserverRepairsItselfBesideALeader() throws Exception {
        List<Long> written = ledger.write(10);
        Server observer = ensemble.observers().get(0);
        observer.stop();
        Harm.LOG_CUT_TO_8_BYTES.inflict(observer, written);

        ensemble.start();

        ledger.assertHeldByAll();
        assertFetchedRecords(observer);
    }

    @Test
    void anObserverLendsTheLastGoodCopy() throws Exception {
        long zxid = ledger.write(5).get(2);
        ensemble.stop(ensemble.servers());
        for (Server voter : ensemble.voters()) {
            Damage damage = new Damage(voter);
            damage.flip(damage.record(zxid), 50);
        }

        ensemble.start();

        ledger.assertHeldByAll();
        assertFetchedRecords(ensemble.awaitLeader());
    }

    private static void assertFetchedRecords(Server server) {
        assertThat(server.mntr().get("zk_orca_last_repair")).as("%s", server).contains("fetched the records");
    }
}
