package org.apache.zookeeper.server;

import dev.orca.server.request.Gated;
import dev.orca.server.request.Outbox;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.List;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;

/** A connection of the NIO factory whose output goes through an {@link Outbox}. Internal to Orca. */
@NullMarked
final class OrcaNioCnxn extends NIOServerCnxn {
    private final Outbox outbox;

    OrcaNioCnxn(
            @Nullable ZooKeeperServer server,
            SocketChannel socket,
            SelectionKey key,
            NIOServerCnxnFactory factory,
            NIOServerCnxnFactory.SelectorThread selector)
            throws IOException {
        super(server, socket, key, factory, selector);
        this.outbox = new Outbox(new QueueWire(), Gated.outputsOf(server));
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // ZooKeeper's signal is this very buffer.
    public void sendBuffer(ByteBuffer... buffers) {
        if (buffers.length == 1 && buffers[0] == ServerCnxnFactory.closeConn) {
            outbox.addClose();
        } else {
            outbox.add(buffers);
        }
    }

    @Override
    public void enableRecv() {
        if (!outbox.congested()) {
            super.enableRecv();
        }
    }

    /** Hands released messages to ZooKeeper's own queue. */
    private final class QueueWire implements Outbox.Wire {
        @Override
        public boolean write(List<ByteBuffer[]> messages, int bytes) {
            messages.forEach(OrcaNioCnxn.super::sendBuffer);
            return true;
        }

        @Override
        public void later(Runnable task) {
            task.run();
        }

        @Override
        public void congestionChanged() {
            if (outbox.congested()) {
                disableRecv(false);
            }
            // Also right after a pause: another thread may have emptied the outbox in between.
            enableRecv();
        }

        @Override
        public void close() {
            OrcaNioCnxn.super.sendBuffer(ServerCnxnFactory.closeConn);
        }

        @Override
        public String toString() {
            return "the connection from " + getRemoteSocketAddress();
        }
    }
}
