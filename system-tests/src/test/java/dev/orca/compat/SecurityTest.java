package dev.orca.compat;

import static dev.orca.compat.Nodes.bytes;
import static dev.orca.compat.Nodes.latest;
import static dev.orca.compat.Rig.eventually;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.apache.zookeeper.CreateMode.PERSISTENT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orca.cad.Mode;
import dev.orca.ensemble.EnsembleBuilder;
import dev.orca.ensemble.Role;
import dev.orca.ensemble.SelfSignedKey;
import dev.orca.ensemble.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.URIParameter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.security.auth.login.Configuration;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.client.ZKClientConfig;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.ClientInfo;
import org.apache.zookeeper.data.Id;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** TLS and SASL, between servers and toward clients. */
class SecurityTest {
    private static final String PASSWORD = "for-this-test";
    private static final String LOGINS = """
            Server { %1$s required user_alice="%2$s"; };
            Alice { %1$s required username="alice" password="%2$s"; };
            QuorumServer { %1$s required user_peer="%2$s"; };
            QuorumLearner { %1$s required username="peer" password="%2$s"; };
            Impostor { %1$s required username="peer" password="wrong"; };
            """.formatted("org.apache.zookeeper.server.auth.DigestLoginModule", PASSWORD);

    private static Path keys;
    private static Path logins;

    private final Map<Server, Integer> securePorts = new HashMap<>();

    static List<Lineup> lineups() {
        return Lineup.byDefault(Lineup.of(Mode.LINEARIZABLE));
    }

    @BeforeAll
    static void makeCredentials(@TempDir Path folder) throws Exception {
        keys = SelfSignedKey.write(folder.resolve("keys.p12"), PASSWORD);
        logins = Files.writeString(folder.resolve("jaas.conf"), LOGINS);
        Configuration.setConfiguration(Configuration.getInstance("JavaLoginConfig", new URIParameter(logins.toUri())));
    }

    @AfterAll
    static void forgetLogins() {
        Configuration.setConfiguration(null);
    }

    @ParameterizedTest
    @MethodSource("lineups")
    void authenticatesClientsAndServers(Lineup lineup, @TempDir Path folder) throws Exception {
        Path identity = Files.copy(keys, folder.resolve("identity.p12"));
        try (Rig rig = new Rig("security", lineup, builder -> secure(builder, identity));
                Sessions sessions = new Sessions()) {
            for (Server server : rig.ensemble.servers()) {
                ZooKeeper alice = aliceOverTls(sessions, server, keys);
                List<ACL> onlyAlice = new ArrayList<>(List.of(new ACL(ZooDefs.Perms.ALL, new Id("sasl", "alice"))));
                String path = alice.create("/secret" + server.id(), bytes("hers"), onlyAlice, PERSISTENT);
                assertThat(alice.whoAmI()).extracting(ClientInfo::getAuthScheme).contains("x509", "sasl");
                assertThat(latest(alice, path)).isEqualTo("hers");
                assertThatThrownBy(() -> latest(sessions.on(server), path))
                        .isInstanceOf(KeeperException.NoAuthException.class);
            }

            Server leader = rig.server(3);
            leader.stop();
            leader.setConfig("quorum.auth.learner.saslLoginContext", "Impostor").start();
            eventually().until(() -> leader.log().contains("Authentication failed"));
            assertThat(leader.role()).isNotEqualTo(Role.FOLLOWER);

            leader.removeConfig("quorum.auth.learner.saslLoginContext").restart();
            rig.ensemble.awaitServing();
            assertThat(latest(aliceOverTls(sessions, leader, keys), "/secret1")).isEqualTo("hers");
            assertThat(rig.ensemble.awaitLeader().log()).contains("Accepted TLS connection");

            Path renewed = SelfSignedKey.write(folder.resolve("renewed.p12"), PASSWORD);
            Files.copy(renewed, identity, REPLACE_EXISTING);
            assertThat(latest(aliceOverTls(sessions, leader, renewed), "/secret1"))
                    .isEqualTo("hers");
        }
    }

    private void secure(EnsembleBuilder builder, Path identity) {
        stores("ssl.").forEach(builder::config);
        stores("ssl.quorum.").forEach(builder::config);
        builder.config("sslQuorum", true)
                .config("ssl.keyStore.location", identity)
                .config("serverCnxnFactory", "org.apache.zookeeper.server.NettyServerCnxnFactory")
                .config("authProvider.1", "org.apache.zookeeper.server.auth.SASLAuthenticationProvider")
                // FIPS mode, ZooKeeper's default, rules DIGEST-MD5 out.
                .config("fips-mode", false)
                .config("quorum.auth.enableSasl", true)
                .config("quorum.auth.learnerRequireSasl", true)
                .config("quorum.auth.serverRequireSasl", true)
                .config("secureClientPortAddress", "127.0.0.1")
                .jvmOptions("-Djava.security.auth.login.config=" + logins)
                .eachServer(server -> {
                    securePorts.put(server, ExtraPort.reserve());
                    server.setConfig("secureClientPort", securePorts.get(server));
                });
    }

    private ZooKeeper aliceOverTls(Sessions sessions, Server server, Path trusted) throws IOException {
        ZKClientConfig config = new ZKClientConfig();
        stores("zookeeper.ssl.").forEach(config::setProperty);
        config.setProperty("zookeeper.ssl.trustStore.location", trusted.toString());
        config.setProperty(ZKClientConfig.SECURE_CLIENT, "true");
        config.setProperty(ZKClientConfig.ZOOKEEPER_CLIENT_CNXN_SOCKET, "org.apache.zookeeper.ClientCnxnSocketNetty");
        config.setProperty(ZKClientConfig.LOGIN_CONTEXT_NAME_KEY, "Alice");
        config.setProperty("zookeeper.fips-mode", "false");
        return sessions.on("127.0.0.1:" + securePorts.get(server), config, false);
    }

    /** One self-signed key is everyone's identity, and all that anyone trusts. */
    private static Map<String, String> stores(String prefix) {
        return Map.of(
                prefix + "keyStore.location",
                keys.toString(),
                prefix + "keyStore.password",
                PASSWORD,
                prefix + "trustStore.location",
                keys.toString(),
                prefix + "trustStore.password",
                PASSWORD);
    }
}
