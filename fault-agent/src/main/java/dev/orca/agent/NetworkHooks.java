package dev.orca.agent;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;

/**
 * What a server calls in place of {@code connect}. It first asks the switchboard in the controlling process which port
 * to dial. A plain proxy would accept every connection; asking keeps "refused" for a server that is down and "timed
 * out" for one behind a partition, which ZooKeeper treats differently.
 *
 * <p>The request is three big-endian ints: {@link #PROTOCOL_VERSION}, the caller's id and the port that it wants. The
 * answer is one: the port to dial, or {@link #REFUSED}.
 */
public final class NetworkHooks {
    public static final int PROTOCOL_VERSION = 1;
    public static final int REQUEST_BYTES = 3 * Integer.BYTES;
    public static final int REFUSED = 0;

    private NetworkHooks() {}

    public static void connect(Socket socket, SocketAddress target) throws IOException {
        connect(socket, target, 0);
    }

    public static void connect(Socket socket, SocketAddress target, int timeoutMs) throws IOException {
        socket.connect(route(target, timeoutMs), timeoutMs);
    }

    public static boolean connect(SocketChannel channel, SocketAddress target) throws IOException {
        return channel.connect(route(target, 0));
    }

    @SuppressWarnings("AddressSelection")
    private static SocketAddress route(SocketAddress target, int timeoutMs) throws IOException {
        ControlFile control = FaultAgent.control();
        if (!control.has(Hook.CONNECT)
                || !(target instanceof InetSocketAddress address)
                || address.isUnresolved()
                || !address.getAddress().isLoopbackAddress()) {
            return target;
        }
        try (Socket switchboard = new Socket()) {
            switchboard.connect(new InetSocketAddress("127.0.0.1", control.switchboardPort()), timeoutMs);
            switchboard.setSoTimeout(timeoutMs);
            ByteBuffer request = ByteBuffer.wrap(new byte[REQUEST_BYTES])
                    .putInt(PROTOCOL_VERSION)
                    .putInt(control.serverId())
                    .putInt(address.getPort());
            switchboard.getOutputStream().write(request.array());
            int port = new DataInputStream(switchboard.getInputStream()).readInt();
            if (port == REFUSED) {
                throw new ConnectException("Connection refused");
            }
            return new InetSocketAddress(address.getAddress(), port);
        }
    }
}
