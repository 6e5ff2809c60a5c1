package dev.orca.ensemble;

import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/**
 * The TCP ports of one ensemble. A port must stay ours while its server is down. So we pick outside the range that the
 * kernel gives to outgoing connections, and hold the UDP port of the same number as a lock that ensembles in other JVMs
 * respect, and that the kernel frees when this JVM ends.
 */
final class Ports implements AutoCloseable {
    static final String HOST = "127.0.0.1";
    private static final int LOWEST = 10_000;
    static final int HIGHEST = 65_535;
    private static final int ATTEMPTS = 10_000;

    private final List<DatagramSocket> locks = new ArrayList<>();

    @SuppressWarnings("AddressSelection")
    static InetSocketAddress address(int port) {
        return new InetSocketAddress(HOST, port);
    }

    int reserve(int port) {
        if (!tryReserve(port)) {
            throw new EnsembleException("port " + port + " on " + HOST + " is already in use");
        }
        return port;
    }

    int reserveAny() {
        int[] ephemeral = ephemeralRange();
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            int port = ThreadLocalRandom.current().nextInt(LOWEST, HIGHEST + 1);
            // Some machines give every port to outgoing connections. There we must take our chance.
            boolean safe = port < ephemeral[0] || port > ephemeral[1] || attempt > ATTEMPTS / 2;
            if (safe && tryReserve(port)) {
                return port;
            }
        }
        throw new EnsembleException("found no free port on " + HOST);
    }

    /** Locks before it probes: a probe of another ensemble's port could make that server's own bind fail. */
    synchronized boolean tryReserve(int port) {
        DatagramSocket lock;
        try {
            lock = new DatagramSocket(address(port));
        } catch (IOException heldByAnotherEnsemble) {
            return false;
        }
        try (ServerSocket probe = new ServerSocket()) {
            probe.setReuseAddress(true);
            probe.bind(address(port));
            locks.add(lock);
            return true;
        } catch (IOException taken) {
            lock.close();
            return false;
        }
    }

    private static int[] ephemeralRange() {
        try {
            String[] bounds = Files.readAllLines(Path.of("/proc/sys/net/ipv4/ip_local_port_range"))
                    .get(0)
                    .split("\\s+", -1);
            return new int[] {Integer.parseInt(bounds[0]), Integer.parseInt(bounds[1])};
        } catch (IOException notLinux) {
            return new int[] {32_768, HIGHEST};
        }
    }

    @Override
    public synchronized void close() {
        locks.forEach(DatagramSocket::close);
    }
}
