package dev.orca.compat;

import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadLocalRandom;

/** Loopback ports beyond those that an ensemble assigns, below the range of outgoing connections. */
public final class ExtraPort {
    /** Ensembles in every JVM keep off a port whose UDP twin is taken. */
    private static final List<DatagramSocket> LOCKS = new CopyOnWriteArrayList<>();

    private ExtraPort() {}

    public static int reserve() {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        IOException taken = null;
        for (int attempt = 0; attempt < 100; attempt++) {
            int port = ThreadLocalRandom.current().nextInt(10_000, 30_000);
            try {
                LOCKS.add(new DatagramSocket(port, loopback));
                new ServerSocket(port, 1, loopback).close();
                return port;
            } catch (IOException e) {
                taken = e;
            }
        }
        throw new IllegalStateException("found no free port", taken);
    }
}
