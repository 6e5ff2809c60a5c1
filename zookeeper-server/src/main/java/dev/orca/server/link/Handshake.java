package dev.orca.server.link;

import dev.orca.core.wire.Packet;
import dev.orca.server.engine.Engine;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.nio.channels.SocketChannel;
import java.util.concurrent.atomic.AtomicLong;
import javax.net.ssl.SSLSocket;
import org.apache.commons.io.input.ProxyInputStream;
import org.apache.jute.BinaryInputArchive;
import org.apache.jute.BinaryOutputArchive;
import org.apache.jute.InputArchive;
import org.apache.jute.OutputArchive;
import org.apache.zookeeper.server.quorum.QuorumPacket;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An authenticated quorum connection while it still blocks. */
public final class Handshake {
    /** Follows the tree in a {@link Packet#SNAP}. */
    public static final String SNAPSHOT_SIGNATURE = "BenWasHere";

    private static final Logger LOG = LoggerFactory.getLogger(Handshake.class);
    private static final int BUFFER_BYTES = 64 * 1024;

    private final Socket socket;
    private final BufferedInputStream input;
    private final BufferedOutputStream output;
    private final InputArchive in;
    private final InputArchive packets;
    private final OutputArchive out;
    private final AtomicLong packetBytesRead = new AtomicLong();

    public Handshake(Socket socket, BufferedInputStream input) throws IOException {
        this.socket = socket;
        this.input = input;
        this.output = new BufferedOutputStream(socket.getOutputStream(), BUFFER_BYTES);
        this.in = BinaryInputArchive.getArchive(input);
        this.packets = BinaryInputArchive.getArchive(new ProxyInputStream(input) {
            @Override
            protected void afterRead(int bytes) {
                packetBytesRead.addAndGet(Math.max(0, bytes));
            }
        });
        this.out = BinaryOutputArchive.getArchive(output);
    }

    public Packet read() throws IOException {
        QuorumPacket packet = new QuorumPacket();
        packets.readRecord(packet, "packet");
        return PacketCodec.fromJute(packet);
    }

    /** Any thread may ask. */
    long packetBytesRead() {
        return packetBytesRead.get();
    }

    public void write(Packet packet) throws IOException {
        out.writeRecord(PacketCodec.toJute(packet), "packet");
    }

    public void flush() throws IOException {
        output.flush();
    }

    /** For a snapshot, which is not framed as a packet. */
    public InputArchive in() {
        return in;
    }

    OutputStream output() {
        return output;
    }

    public Socket socket() {
        return socket;
    }

    /** Ends the handshake. Only the link may use the connection after this. */
    public SocketLink toLink(Engine engine) throws IOException {
        // A TLS socket may have a channel under it too, which carries the ciphertext.
        boolean plain = socket.getClass().getModule() == Socket.class.getModule() && !(socket instanceof SSLSocket);
        SocketChannel channel = plain ? socket.getChannel() : null;
        return channel == null ? new StreamLink(this, engine) : new ChannelLink(channel, input, engine);
    }

    /** What has arrived and has not been read, for a socket that moves to an event loop. */
    static byte[] drain(InputStream input) throws IOException {
        ByteArrayOutputStream buffered = new ByteArrayOutputStream();
        for (int count = input.available(); count > 0; count = input.available()) {
            buffered.write(input.readNBytes(count));
        }
        return buffered.toByteArray();
    }

    public void close() {
        try {
            socket.close();
        } catch (IOException e) {
            LOG.debug("Could not close {}", socket, e);
        }
    }
}
