package dev.orca.cli;

import dev.orca.cli.status.Endpoint;
import dev.orca.cli.status.StatusReader;
import dev.orca.server.config.ZooCfg;
import java.io.IOException;
import java.io.Reader;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.stream.Stream;
import javax.net.SocketFactory;
import org.apache.zookeeper.client.ZKClientConfig;
import org.apache.zookeeper.common.ClientX509Util;
import org.apache.zookeeper.common.X509Exception;
import org.apache.zookeeper.server.quorum.QuorumPeer.QuorumServer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which servers a command talks to, and how. */
final class ServerOptions {
    private static final int MAX_TIMEOUT_SECONDS = 3600;

    @Option(
            names = {"--server", "-server"},
            paramLabel = "HOST:PORT,...",
            description = "A connect string. Default: the ensemble of `orca up`, or else 127.0.0.1:2181.")
    @Nullable
    String connectString;

    @Option(names = "--dir", paramLabel = "FOLDER", description = "The servers of `orca up --dir FOLDER`.")
    @Nullable
    Path dir;

    @Option(names = "--config", paramLabel = "ZOO_CFG", description = "The servers that this zoo.cfg lists.")
    @Nullable
    Path config;

    @Option(names = "--tls", description = "Use TLS. Its stores come from --client-config, or else from --config.")
    boolean tls;

    @Option(
            names = {"--client-config", "-client-configuration"},
            paramLabel = "FILE",
            description = "ZooKeeper client properties, such as zookeeper.ssl.trustStore.location.")
    @Nullable
    Path clientConfig;

    @Option(names = "--timeout", paramLabel = "SECONDS", description = "How long a server may take. Default: 5.")
    int timeoutSeconds = 5;

    /** Whether the user named any servers. */
    boolean given() {
        return connectString != null || dir != null || config != null;
    }

    Optional<UpFolder> upFolder() {
        if (dir != null) {
            return Optional.of(new UpFolder(dir));
        }
        return given() ? Optional.empty() : Optional.of(UpFolder.byDefault()).filter(UpFolder::holdsEnsemble);
    }

    List<Endpoint> endpoints() {
        if (Stream.of(connectString, dir, config).filter(Objects::nonNull).count() > 1) {
            throw new IllegalArgumentException("name the servers with only one of --server, --dir and --config");
        }
        if (config != null) {
            return membersOf(ZooCfg.inspect(config));
        }
        return upFolder()
                .map(UpFolder::endpoints)
                .orElseGet(() -> Endpoint.parseAll(Objects.requireNonNullElse(connectString, "127.0.0.1")));
    }

    /** A member whose line names no client port is taken to use the same one as this file's server. */
    private List<Endpoint> membersOf(ZooCfg file) {
        tls |= file.getClientPortAddress() == null && file.getSecureClientPortAddress() != null;
        InetSocketAddress own = tls ? file.getSecureClientPortAddress() : file.getClientPortAddress();
        if (own == null) {
            throw new IllegalArgumentException(config + " sets no " + (tls ? "secureClientPort" : "clientPort"));
        }
        if (!file.isDistributed()) {
            return List.of(endpoint(own, "127.0.0.1"));
        }
        List<Endpoint> endpoints = new ArrayList<>();
        for (QuorumServer member : new TreeMap<>(file.getServers()).values()) {
            if (member.id == file.getServerId()) {
                endpoints.add(endpoint(own, member.hostname));
            } else if (member.clientAddr != null && !tls) {
                endpoints.add(endpoint(member.clientAddr, member.hostname));
            } else {
                endpoints.add(new Endpoint(member.hostname, own.getPort()));
            }
        }
        return endpoints;
    }

    private static Endpoint endpoint(InetSocketAddress address, String hostOfWildcard) {
        boolean wildcard = !address.isUnresolved() && address.getAddress().isAnyLocalAddress();
        return new Endpoint(wildcard ? hostOfWildcard : address.getHostString(), address.getPort());
    }

    /** Call it after {@link #endpoints}. It leaves the client settings in the system properties, for the shell. */
    StatusReader reader() {
        if (timeoutSeconds < 1 || timeoutSeconds > MAX_TIMEOUT_SECONDS) {
            throw new IllegalArgumentException("--timeout must be from 1 to " + MAX_TIMEOUT_SECONDS + " seconds");
        }
        if (clientConfig != null) {
            loadProperties(clientConfig);
        }
        Duration timeout = Duration.ofSeconds(timeoutSeconds);
        if (!tls && !Boolean.getBoolean(ZKClientConfig.SECURE_CLIENT)) {
            return new StatusReader(SocketFactory.getDefault(), timeout);
        }
        System.setProperty(ZKClientConfig.SECURE_CLIENT, "true");
        System.setProperty(ZKClientConfig.ZOOKEEPER_CLIENT_CNXN_SOCKET, "org.apache.zookeeper.ClientCnxnSocketNetty");
        try (ClientX509Util x509 = new ClientX509Util()) {
            return new StatusReader(x509.createSSLContext(new ZKClientConfig()).getSocketFactory(), timeout);
        } catch (X509Exception e) {
            Throwable cause = e;
            while (cause.getCause() != null) {
                cause = cause.getCause();
            }
            throw new Failure("cannot set up TLS: " + cause.getMessage());
        }
    }

    private static void loadProperties(Path file) {
        Properties properties = new Properties();
        try (Reader in = Files.newBufferedReader(file)) {
            properties.load(in);
        } catch (IOException e) {
            throw new IllegalArgumentException("cannot read " + file, e);
        }
        for (String key : properties.stringPropertyNames()) {
            System.setProperty(
                    key.replace("\ufeff", ""), properties.getProperty(key).trim());
        }
    }
}
