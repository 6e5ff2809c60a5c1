package dev.orca.cli.status;

import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.zookeeper.server.quorum.QuorumPeer.QuorumServer;

/** Where one server takes clients. */
public record Endpoint(String host, int port) {
    private static final int DEFAULT_PORT = 2181;
    private static final int MAX_SERVERS = 255;
    private static final Pattern FORM = Pattern.compile("(?:\\[([\\w:.%]+)]|([\\w.-]+))?(?::(\\d{1,5}))?");

    /**
     * Where another machine's server most likely takes clients. A wildcard or loopback address in its line means its own
     * machine, and not ours.
     *
     * @param usualPort for a line that names none; no line names a port for TLS
     */
    public static Endpoint of(QuorumServer member, int usualPort, boolean tls) {
        InetSocketAddress clients = tls ? null : member.clientAddr;
        if (clients == null) {
            return new Endpoint(member.hostname, usualPort);
        }
        boolean onlyLocal =
                isLocal(clients) && (clients.getAddress().isAnyLocalAddress() || !isLocal(member.addr.getOne()));
        return new Endpoint(onlyLocal ? member.hostname : clients.getHostString(), clients.getPort());
    }

    private static boolean isLocal(InetSocketAddress address) {
        return !address.isUnresolved()
                && (address.getAddress().isAnyLocalAddress()
                        || address.getAddress().isLoopbackAddress());
    }

    /** Equal for two names of one address. */
    public InetSocketAddress resolve() {
        return new InetSocketAddress(host, port);
    }

    /** Reads a ZooKeeper connect string. A chroot is ignored. */
    public static List<Endpoint> parseAll(String connectString) {
        List<Endpoint> endpoints = Arrays.stream(
                        connectString.replaceFirst("/.*", "").split("[,\\s]+"))
                .filter(item -> !item.isEmpty())
                .map(Endpoint::parse)
                .distinct()
                .toList();
        if (endpoints.isEmpty() || endpoints.size() > MAX_SERVERS) {
            throw new IllegalArgumentException("expected 1 to " + MAX_SERVERS
                    + " servers as HOST:PORT,HOST:PORT, found \"" + connectString + "\"");
        }
        return endpoints;
    }

    /** Reads {@code host:port}, {@code [ipv6]:port}, a host alone, or a port alone for this machine. */
    public static Endpoint parse(String text) {
        Matcher form = FORM.matcher(text.matches("\\d+") ? ":" + text : text);
        int port = !form.matches() ? 0 : form.group(3) == null ? DEFAULT_PORT : Integer.parseInt(form.group(3));
        if (port < 1 || port > 65_535) {
            throw new IllegalArgumentException("expected HOST:PORT, found \"" + text + "\"");
        }
        String host = form.group(1) != null ? form.group(1) : form.group(2);
        return new Endpoint(host == null ? "127.0.0.1" : host, port);
    }

    @Override
    public String toString() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
}
