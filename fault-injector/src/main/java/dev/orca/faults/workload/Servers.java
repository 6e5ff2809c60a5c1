package dev.orca.faults.workload;

import java.net.InetSocketAddress;

/** What clients know of the servers, which are numbered from 1. Safe to call from any thread. */
public interface Servers {
    int count();

    InetSocketAddress address(int server);

    /** Whether the server took clients a moment ago. */
    boolean serving(int server);

    /** Whether some server's JVM is still starting. */
    boolean starting();

    /** The leader a moment ago, or 0. */
    int leader();

    /** Asks the server now. */
    boolean confirmLeader(int server);
}
