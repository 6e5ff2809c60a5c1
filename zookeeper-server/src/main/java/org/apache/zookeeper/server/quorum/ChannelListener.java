package org.apache.zookeeper.server.quorum;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.SocketException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ServerSocketChannel;
import org.jspecify.annotations.NullMarked;

/** As much of a server socket as ZooKeeper's leader and election use. The sockets that it accepts have channels. */
@NullMarked
final class ChannelListener extends ServerSocket {
    /** All observers may come at once. With ZooKeeper's 50, a voter among them would wait a second for TCP to try again. */
    private static final int BACKLOG = 4096;

    private final ServerSocketChannel channel = ServerSocketChannel.open();

    ChannelListener() throws IOException {}

    ChannelListener(InetSocketAddress address) throws IOException {
        try {
            setReuseAddress(true);
            bindForMany(this, address);
        } catch (IOException e) {
            close();
            throw e;
        }
    }

    /** Stands in for the binding of each port that other servers come to. */
    static void bindForMany(ServerSocket listener, SocketAddress address) throws IOException {
        listener.bind(address, BACKLOG);
    }

    @Override
    public void setReuseAddress(boolean on) throws SocketException {
        channel.socket().setReuseAddress(on);
    }

    @Override
    public void bind(SocketAddress address, int backlog) throws IOException {
        channel.socket().bind(address, backlog);
    }

    /** A leader that steps down expects a {@link SocketException}, and counts any other as an unrecoverable error. */
    @Override
    public Socket accept() throws IOException {
        try {
            return channel.accept().socket();
        } catch (ClosedChannelException e) {
            throw new SocketException("the port is closed");
        }
    }

    @Override
    public SocketAddress getLocalSocketAddress() {
        return channel.socket().getLocalSocketAddress();
    }

    @Override
    public void close() throws IOException {
        try (channel) {
            super.close();
        }
    }
}
