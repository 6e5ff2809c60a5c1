package dev.orca.faults.workload;

import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** What clients know of the servers, which are numbered from 1. Safe to call from any thread. */
public interface Servers {
    /** Those that take clients, which a witness never does. */
    List<Integer> ids();

    InetSocketAddress address(int server);

    /** Whether the server took clients a moment ago. */
    boolean serving(int server);

    /** Any server that took clients a moment ago, and if possible not the given one. */
    default int anyServing(int avoided) {
        int[] others = ids().stream()
                .mapToInt(Integer::intValue)
                .filter(server -> server != avoided && serving(server))
                .toArray();
        return others.length == 0
                ? Math.max(1, avoided)
                : others[ThreadLocalRandom.current().nextInt(others.length)];
    }

    /** Whether some server's JVM is still starting. */
    boolean starting();

    /** The leader a moment ago, or 0. */
    int leader();

    /** Asks the server now. */
    boolean confirmLeader(int server);
}
