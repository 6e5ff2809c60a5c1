package dev.orca.server.address;

import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import org.apache.zookeeper.KeeperException.BadArgumentsException;
import org.apache.zookeeper.server.quorum.MultipleAddresses;
import org.apache.zookeeper.server.quorum.QuorumPeer.QuorumServer;
import org.apache.zookeeper.server.quorum.flexible.QuorumVerifier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps 0.0.0.0 out of the configuration that servers share. In a server's own line it only says where to listen, but
 * with reconfig on the first leader's lines become everyone's, and nobody can connect to that leader again.
 *
 * <p>The other servers know its address, and each of their votes carries their lines. So a leader has heard it in time.
 */
public final class Wildcards {
    private static final Logger LOG = LoggerFactory.getLogger(Wildcards.class);

    private Wildcards() {}

    public static boolean hasWildcard(QuorumVerifier configuration, long id) {
        QuorumServer server = configuration.getAllMembers().get(id);
        return server != null && hasWildcard(server);
    }

    private static boolean hasWildcard(QuorumServer server) {
        return server.addr.getAllAddresses().stream().anyMatch(Wildcards::isWildcard);
    }

    private static boolean isWildcard(InetSocketAddress address) {
        return !address.isUnresolved() && address.getAddress().isAnyLocalAddress();
    }

    /** Gives each server with a wildcard the host that the source has for it. Its ports stay. */
    public static void fill(QuorumVerifier configuration, QuorumVerifier source) {
        for (QuorumServer server : configuration.getAllMembers().values()) {
            QuorumServer named = source.getAllMembers().get(server.id);
            if (named != null && hasWildcard(server) && !hasWildcard(named)) {
                server.addr = filled(server.addr, named.addr);
                server.electionAddr = filled(server.electionAddr, named.electionAddr);
                server.hostname = named.hostname;
            }
        }
    }

    private static MultipleAddresses filled(MultipleAddresses addresses, MultipleAddresses named) {
        return new MultipleAddresses(addresses.getAllAddresses().stream()
                .map(address -> isWildcard(address) ? withPort(address.getPort(), named) : address)
                .toList());
    }

    private static InetSocketAddress withPort(int port, MultipleAddresses named) {
        InetSocketAddress host = named.getAllAddresses().stream()
                .filter(address -> address.getPort() == port)
                .findFirst()
                .orElseGet(named::getOne);
        return host.isUnresolved()
                ? InetSocketAddress.createUnresolved(host.getHostString(), port)
                : new InetSocketAddress(host.getAddress(), port);
    }

    /** Lets a wildcard stay where it is already, so that such an ensemble can be mended. */
    public static void checkReconfig(QuorumVerifier current, QuorumVerifier next) throws BadArgumentsException {
        for (long id : next.getAllMembers().keySet()) {
            if (hasWildcard(next, id) && !hasWildcard(current, id) && !onOneMachine(current)) {
                String reason = "server." + id + " needs an address that the others can connect to, not a wildcard";
                LOG.warn("Refusing a reconfig: {}", reason);
                throw new BadArgumentsException(reason);
            }
        }
    }

    /** For a configuration that was shared with a wildcard in it. */
    public static void warnOfOthers(QuorumVerifier configuration, long self) {
        for (long id : configuration.getAllMembers().keySet()) {
            if (id != self && hasWildcard(configuration, id) && !onOneMachine(configuration)) {
                LOG.warn(
                        "server.{} has a wildcard as its address, which cannot be connected to; put its name there",
                        id);
            }
        }
    }

    /** There a connection to the wildcard arrives. */
    private static boolean onOneMachine(QuorumVerifier configuration) {
        Map<Long, QuorumServer> members = configuration.getAllMembers();
        List<InetSocketAddress> named = members.values().stream()
                .flatMap(server -> server.addr.getAllAddresses().stream())
                .filter(address -> !isWildcard(address))
                .toList();
        return named.stream().map(InetSocketAddress::getHostString).distinct().count() <= 1
                && named.stream()
                        .allMatch(address ->
                                !address.isUnresolved() && address.getAddress().isLoopbackAddress());
    }
}
