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

/** As much of a server socket as ZooKeeper's leader uses. The sockets that it accepts have channels. */
@NullMarked
final class ChannelListener extends ServerSocket {
    private final ServerSocketChannel channel = ServerSocketChannel.open();

    ChannelListener(InetSocketAddress address) throws IOException {
        try {
            channel.socket().setReuseAddress(true);
            channel.socket().bind(address);
        } catch (IOException e) {
            close();
            throw e;
        }
    }

    /** A leader that steps down expects a {@link SocketException}, and counts any other as an unrecoverable error. */
    @Override
    public Socket accept() throws IOException {
        try {
            return channel.accept().socket();
        } catch (ClosedChannelException e) {
            throw new SocketException("the quorum port is closed");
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
