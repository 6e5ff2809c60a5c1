package dev.orca.cli;

import dev.orca.cli.remote.Credential;
import dev.orca.cli.remote.Servers;
import dev.orca.cli.status.Endpoint;
import dev.orca.cli.status.EnsembleStatus;
import dev.orca.cli.status.StatusReader;
import dev.orca.server.config.ZooCfg;
import java.io.IOException;
import java.io.Reader;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.stream.IntStream;
import javax.net.SocketFactory;
import org.apache.commons.io.input.XmlStreamReader;
import org.apache.zookeeper.client.ZKClientConfig;
import org.apache.zookeeper.common.ClientX509Util;
import org.apache.zookeeper.common.PathUtils;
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

    // What --config has told.
    private Map<Long, Endpoint> listed = Map.of();
    private long ownId;
    private Map.@Nullable Entry<Endpoint, Path> own;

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
        if (dir != null && (connectString != null || config != null)) {
            throw new IllegalArgumentException("--dir names the servers, so give no --server or --config");
        }
        if (config != null) {
            listed = membersOf(ZooCfg.inspect(config));
            if (connectString == null) {
                return List.copyOf(listed.values());
            }
            listed = Map.of();
        }
        return upFolder()
                .map(UpFolder::endpoints)
                .orElseGet(() -> Endpoint.parseAll(Objects.requireNonNullElse(connectString, "127.0.0.1")));
    }

    String chroot() {
        return connectString == null
                ? ""
                : connectString.replaceFirst("^[^/]*", "").replaceFirst("/$", "");
    }

    /** A path as the operator typed it, as the servers know it. */
    String underChroot(String typed) {
        String path = (chroot() + typed).replaceFirst("(?<=.)/$", "");
        PathUtils.validatePath(typed.startsWith("/") ? path : typed);
        return path;
    }

    /** Asks the {@link #endpoints}. The answer to a guess at a member's address counts only if it is that member's. */
    EnsembleStatus read(StatusReader reader, List<Endpoint> endpoints) {
        EnsembleStatus answers = reader.read(endpoints);
        return listed.size() > 1 ? answers.attributedTo(List.copyOf(listed.keySet()), ownId) : answers;
    }

    Servers reach(List<Credential> credentials) {
        List<Endpoint> endpoints = endpoints();
        Map<Endpoint, Path> dataDirs = new LinkedHashMap<>();
        upFolder()
                .ifPresent(folder -> IntStream.range(0, endpoints.size())
                        .forEach(i ->
                                dataDirs.put(endpoints.get(i), folder.dataDirs().get(i))));
        if (own != null) {
            dataDirs.put(own.getKey(), own.getValue());
        }
        StatusReader reader = reader();
        return new Servers(
                endpoints,
                dataDirs,
                credentials,
                reader,
                Duration.ofSeconds(timeoutSeconds),
                Boolean.getBoolean(ZKClientConfig.SECURE_CLIENT));
    }

    /** By id. A member whose line names no client port is taken to use the same one as this file's server. */
    private Map<Long, Endpoint> membersOf(ZooCfg file) {
        tls |= file.getClientPortAddress() == null && file.getSecureClientPortAddress() != null;
        InetSocketAddress port = tls ? file.getSecureClientPortAddress() : file.getClientPortAddress();
        if (port == null) {
            throw new IllegalArgumentException(config + " sets no " + (tls ? "secureClientPort" : "clientPort"));
        }
        ownId = file.getServerId();
        Map<Long, Endpoint> members = new TreeMap<>();
        if (file.isDistributed()) {
            for (QuorumServer member : file.getServers().values()) {
                members.put(
                        member.id,
                        member.id == ownId
                                ? endpoint(port, member.hostname)
                                : Endpoint.of(member, port.getPort(), tls));
            }
        } else {
            members.put(ownId, endpoint(port, "127.0.0.1"));
        }
        own = members.containsKey(ownId)
                ? Map.entry(members.get(ownId), file.getDataDir().toPath())
                : null;
        return members;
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
        try (Reader in = XmlStreamReader.builder().setPath(file).get()) {
            properties.load(in);
        } catch (IOException e) {
            throw new IllegalArgumentException("cannot read " + file, e);
        }
        for (String key : properties.stringPropertyNames()) {
            System.setProperty(key, properties.getProperty(key).trim());
        }
    }
}
