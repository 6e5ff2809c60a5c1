package dev.orca.simulator.server;

import dev.orca.core.wire.Packet;
import dev.orca.server.engine.Engine;
import dev.orca.server.link.PacketCodec;
import dev.orca.server.link.SocketLink;
import dev.orca.simulator.machine.Endpoint;
import io.netty.buffer.Unpooled;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.SocketImpl;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** A quorum connection during the handshake. Nothing reads it unless a whole packet, or the close, has come. */
public final class QuorumSocket extends Socket {
    /** What ZooKeeper's own first packet holds. */
    private static final int INFO_BYTES = 2 * Long.BYTES + Integer.BYTES;

    private final RunningServer server;
    private final Endpoint endpoint;
    private boolean dropsHello;

    /** @param dropsHello without it, each end takes the other for ZooKeeper */
    QuorumSocket(RunningServer server, Endpoint endpoint, boolean dropsHello) throws SocketException {
        super((SocketImpl) null);
        this.server = server;
        this.endpoint = endpoint;
        this.dropsHello = dropsHello;
    }

    public SocketLink toLink(Engine engine) {
        return new QuorumLink(server, endpoint, engine);
    }

    /** Never reads ahead into the next packet, which may be the link's. */
    @Override
    public InputStream getInputStream() {
        return new InputStream() {
            private ByteBuffer piece = ByteBuffer.allocate(0);

            @Override
            public int read() {
                throw new UnsupportedOperationException("it is read through a buffer");
            }

            @Override
            public int read(byte[] target, int offset, int length) {
                if (!piece.hasRemaining()) {
                    byte[] next = endpoint.read();
                    if (next == null) {
                        return -1;
                    }
                    piece = ByteBuffer.wrap(next);
                }
                int taken = Math.min(length, piece.remaining());
                piece.get(target, offset, taken);
                return taken;
            }
        };
    }

    @Override
    public OutputStream getOutputStream() {
        return new ByteArrayOutputStream() {
            @Override
            public void flush() throws IOException {
                Packet packet = Objects.requireNonNull(PacketCodec.read(Unpooled.wrappedBuffer(toByteArray())));
                reset();
                if (dropsHello) {
                    dropsHello = false;
                    packet = Packet.of(
                            packet.type(), packet.zxid(), Arrays.copyOf(packet.bytes(INFO_BYTES), INFO_BYTES));
                }
                endpoint.send(List.of(QuorumLink.encode(packet, server.scene(), endpoint)));
            }
        };
    }

    @Override
    public SocketAddress getRemoteSocketAddress() {
        return new InetSocketAddress(
                InetAddress.getLoopbackAddress(), endpoint.other().site());
    }

    @Override
    public boolean isClosed() {
        return endpoint.isClosed();
    }

    @Override
    public synchronized void close() {
        endpoint.close();
    }
}
