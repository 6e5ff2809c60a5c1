package org.apache.zookeeper.server;

import dev.orca.server.link.Records;
import dev.orca.server.request.Gated;
import dev.orca.server.request.Outbox;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.jute.Record;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;

/** A Netty connection whose output goes through an {@link Outbox}. Internal to Orca. */
@NullMarked
final class OrcaNettyCnxn extends NettyServerCnxn {
    private final Channel channel;
    private final Outbox outbox;
    private volatile boolean paused;

    OrcaNettyCnxn(Channel channel, @Nullable ZooKeeperServer server, NettyServerCnxnFactory factory) {
        super(channel, server, factory);
        this.channel = channel;
        this.outbox = new Outbox(new ChannelWire(), Gated.outputsOf(server));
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
    protected byte[] serializeRecord(Record record) {
        return Records.serialise(record);
    }

    @Override
    public void close() {
        outbox.close();
        super.close();
    }

    @Override
    public void disableRecv(boolean wait) {
        paused = true;
        super.disableRecv(wait);
    }

    /** Never at once: on the event loop that would take the next request in the middle of answering this one. */
    @Override
    public void enableRecv() {
        if (paused && !outbox.congested()) {
            onLoop(this::resume);
        }
    }

    private void resume() {
        if (outbox.congested()) {
            return;
        }
        paused = false;
        super.enableRecv();
        if (paused) {
            // The requests that were queued have paused us again, and ZooKeeper has turned reading on regardless.
            channel.config().setAutoRead(false);
        }
    }

    private void onLoop(Runnable task) {
        if (!channel.eventLoop().isShutdown()) {
            channel.eventLoop().execute(task);
        }
    }

    private final class ChannelWire implements Outbox.Wire {
        @Override
        public boolean write(List<ByteBuffer[]> messages, int bytes) {
            ByteBuf out = channel.alloc().directBuffer(bytes);
            for (ByteBuffer[] message : messages) {
                for (ByteBuffer part : message) {
                    out.writeBytes(part);
                }
                packetSent();
            }
            ChannelFuture written = channel.writeAndFlush(out);
            if (channel.isWritable()) {
                return true;
            }
            written.addListener(unused -> onLoop(outbox::drained));
            return false;
        }

        @Override
        public void later(Runnable task) {
            onLoop(task);
        }

        @Override
        public void congestionChanged() {
            if (!channel.eventLoop().inEventLoop()) {
                onLoop(this::congestionChanged);
            } else if (outbox.congested()) {
                disableRecv(false);
            } else {
                enableRecv();
            }
        }

        @Override
        public void close() {
            OrcaNettyCnxn.this.close(DisconnectReason.CLIENT_CLOSED_CONNECTION);
        }

        @Override
        public String toString() {
            return "the connection from " + channel.remoteAddress();
        }
    }
}
