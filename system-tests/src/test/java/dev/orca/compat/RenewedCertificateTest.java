package dev.orca.compat;

import static dev.orca.compat.Rig.eventually;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.ensemble.EnsembleBuilder;
import dev.orca.ensemble.SelfSignedKey;
import dev.orca.ensemble.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import org.apache.zookeeper.client.ZKClientConfig;
import org.apache.zookeeper.common.ClientX509Util;
import org.apache.zookeeper.data.ClientInfo;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Kubernetes renews a mounted secret by pointing the link {@code ..data} at a new folder. */
class RenewedCertificateTest {
    private static final String PASSWORD = "for-this-test";
    private static final String STORE = "keys.p12";

    private final Map<Server, Integer> securePorts = new HashMap<>();
    private final Map<Server, Integer> adminPorts = new HashMap<>();

    @TempDir
    Path secret;

    /** With {@code ssl.authProvider}, the client port takes its keys from that provider. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void everyPortServesAndTrustsTheNewOne(boolean namesProvider) throws Exception {
        mount(SelfSignedKey.write(newVersion("first"), PASSWORD));
        Files.createSymbolicLink(secret.resolve(STORE), Path.of("..data", STORE));
        try (Rig rig = new Rig("renewal", Lineup.CAD, builder -> secure(builder, namesProvider));
                Sessions sessions = new Sessions()) {
            Server leader = rig.server(3);
            ZKClientConfig old = clientWith(secret.resolve("..first").resolve(STORE));

            mount(Files.writeString(newVersion("broken"), "no key store"));
            eventually().until(() -> leader.log().contains("keeps the certificates that it has"));
            assertThat(handshakes(old, adminPorts.get(leader))).isTrue();

            Path renewed = SelfSignedKey.write(newVersion("second"), PASSWORD);
            mount(renewed);
            for (Server server : rig.ensemble.servers()) {
                eventually().alias("admin port").until(() -> handshakes(clientWith(renewed), adminPorts.get(server)));
                assertThat(handshakes(old, adminPorts.get(server))).isFalse();
                assertThat(sessions.on("127.0.0.1:" + securePorts.get(server), clientWith(renewed), false)
                                .whoAmI())
                        .extracting(ClientInfo::getAuthScheme)
                        .contains("x509");
            }

            // It has only the new key, and trusts no other. First it needs the leader's ports, and then the others'.
            rig.server(1).restart();
            leader.stop();
            rig.ensemble.awaitLeader(List.of(rig.server(1), rig.server(2)));
        }
    }

    private Path newVersion(String name) throws IOException {
        return Files.createDirectory(secret.resolve(".." + name)).resolve(STORE);
    }

    private void mount(Path store) throws IOException {
        Path link = Files.createSymbolicLink(
                secret.resolve("..data_tmp"), store.getParent().getFileName());
        Files.move(link, secret.resolve("..data"), ATOMIC_MOVE);
    }

    private void secure(EnsembleBuilder builder, boolean namesProvider) {
        stores("ssl.", secret.resolve(STORE)).forEach(builder::config);
        stores("ssl.quorum.", secret.resolve(STORE)).forEach(builder::config);
        if (namesProvider) {
            builder.config("ssl.authProvider", "x509");
        }
        builder.config("sslQuorum", true)
                .config("sslQuorumReloadCertFiles", true)
                .config("client.certReload", true)
                .config("secureClientPortAddress", "127.0.0.1")
                .config("admin.enableServer", true)
                .config(namesProvider ? "admin.portUnification" : "admin.forceHttps", true)
                .config("admin.needClientAuth", true)
                .eachServer(server -> {
                    securePorts.put(server, ExtraPort.reserve());
                    adminPorts.put(server, ExtraPort.reserve());
                    server.setConfig("secureClientPort", securePorts.get(server));
                    server.setConfig("admin.serverPort", adminPorts.get(server));
                });
    }

    /** In TLS 1.2 a handshake ends only once each side has accepted the other's certificate. */
    private static boolean handshakes(ZKClientConfig client, int port) throws Exception {
        try (ClientX509Util tls = new ClientX509Util()) {
            SSLContext context = tls.createSSLContext(client);
            try (SSLSocket socket = (SSLSocket) context.getSocketFactory().createSocket("127.0.0.1", port)) {
                socket.setEnabledProtocols(new String[] {"TLSv1.2"});
                socket.setSoTimeout((int) Rig.LIMIT.toMillis());
                socket.startHandshake();
                return true;
            } catch (IOException e) {
                return false;
            }
        }
    }

    private static ZKClientConfig clientWith(Path store) {
        ZKClientConfig config = new ZKClientConfig();
        stores("zookeeper.ssl.", store).forEach(config::setProperty);
        config.setProperty(ZKClientConfig.SECURE_CLIENT, "true");
        config.setProperty(ZKClientConfig.ZOOKEEPER_CLIENT_CNXN_SOCKET, "org.apache.zookeeper.ClientCnxnSocketNetty");
        return config;
    }

    private static Map<String, String> stores(String prefix, Path store) {
        return Map.of(
                prefix + "keyStore.location",
                store.toString(),
                prefix + "keyStore.password",
                PASSWORD,
                prefix + "trustStore.location",
                store.toString(),
                prefix + "trustStore.password",
                PASSWORD);
    }
}
