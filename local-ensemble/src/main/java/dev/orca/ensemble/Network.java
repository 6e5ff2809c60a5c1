package dev.orca.ensemble;

import java.time.Duration;
import java.util.Collection;
import java.util.List;

/**
 * The links between servers. Clients are not affected: they reach every server, on either side of a partition.
 *
 * <p>A blocked link is silent. Nothing sent on it arrives, not even the closing of a socket, and new connections time
 * out. Once it heals, all that was sent arrives in order, as TCP's retransmissions would deliver it. Faults add up, and
 * last across restarts.
 */
public final class Network {
    private final List<Server> servers;
    private final Switchboard switchboard;

    Network(List<Server> servers, Switchboard switchboard) {
        this.servers = List.copyOf(servers);
        this.switchboard = switchboard;
    }

    /** Cuts one server off from all others. */
    public void isolate(Server server) {
        partition(List.of(server));
    }

    /** Cuts these servers off from all others. */
    public void partition(Collection<Server> side) {
        partition(side, servers.stream().filter(other -> !side.contains(other)).toList());
    }

    /** Cuts two groups off from each other. A server in neither still reaches both, as a bridge. */
    public void partition(Collection<Server> side, Collection<Server> otherSide) {
        switchboard.change(links -> {
            for (Server one : side) {
                for (Server other : otherSide) {
                    links.between(one.id(), other.id()).blocked = true;
                    links.between(other.id(), one.id()).blocked = true;
                }
            }
        });
    }

    /** Blocks one direction. Open connections still carry the other. */
    public void block(Server from, Server to) {
        switchboard.change(links -> links.between(from.id(), to.id()).blocked = true);
    }

    /** Opens one direction again. */
    public void unblock(Server from, Server to) {
        switchboard.change(links -> links.between(from.id(), to.id()).blocked = false);
    }

    /** Delays all that travels in one direction. */
    public void setDelay(Server from, Server to, Duration delay) {
        switchboard.change(links -> links.between(from.id(), to.id()).delayNanos = delay.toNanos());
    }

    /** Delays all that travels to or from a server, by this much each way. */
    public void setDelay(Server server, Duration delay) {
        for (Server other : servers) {
            setDelay(server, other, delay);
            setDelay(other, server, delay);
        }
    }

    /** All that the other servers have ever sent it and that has arrived, without TCP's headers. */
    public long bytesReceivedBy(Server server) {
        return servers.stream()
                .mapToLong(from -> switchboard.deliveredBytes(from.id(), server.id()))
                .sum();
    }

    /** Ends every partition and delay. */
    public void heal() {
        switchboard.change(Links::heal);
    }
}
