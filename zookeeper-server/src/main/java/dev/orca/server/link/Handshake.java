package dev.orca.server.link;

import io.netty.channel.EventLoop;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.channels.SocketChannel;
import javax.net.ssl.SSLSocket;
import org.apache.jute.BinaryInputArchive;
import org.apache.jute.BinaryOutputArchive;
import org.apache.jute.InputArchive;
import org.apache.jute.OutputArchive;
import org.apache.zookeeper.server.quorum.QuorumPacket;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An authenticated quorum connection while it still blocks: through the epoch handshake and the sync. */
public final class Handshake {
    private static final Logger LOG = LoggerFactory.getLogger(Handshake.class);
    private static final int BUFFER_BYTES = 64 * 1024;

    private final Socket socket;
    private final BufferedInputStream input;
    private final BufferedOutputStream output;
    private final InputArchive in;
    private final OutputArchive out;

    public Handshake(Socket socket, BufferedInputStream input) throws IOException {
        this.socket = socket;
        this.input = input;
        this.output = new BufferedOutputStream(socket.getOutputStream(), BUFFER_BYTES);
        this.in = BinaryInputArchive.getArchive(input);
        this.out = BinaryOutputArchive.getArchive(output);
    }

    public QuorumPacket read() throws IOException {
        QuorumPacket packet = new QuorumPacket();
        in.readRecord(packet, "packet");
        return packet;
    }

    public QuorumPacket expect(int type) throws IOException {
        QuorumPacket packet = read();
        if (packet.getType() != type) {
            throw new IOException("expected a packet of type " + type + ", got " + packet.getType());
        }
        return packet;
    }

    public void write(QuorumPacket packet) throws IOException {
        out.writeRecord(packet, "packet");
    }

    public void flush() throws IOException {
        output.flush();
    }

    public void send(QuorumPacket packet) throws IOException {
        write(packet);
        flush();
    }

    /** For a snapshot, which is not framed as a packet. */
    public InputArchive in() {
        return in;
    }

    public OutputArchive out() {
        return out;
    }

    public Socket socket() {
        return socket;
    }

    /** Ends the handshake. Only the link may use the connection after this. */
    public Link toLink(EventLoop loop) {
        // A TLS socket may have a channel under it too, which carries the ciphertext.
        boolean plain = socket.getClass().getModule() == Socket.class.getModule() && !(socket instanceof SSLSocket);
        SocketChannel channel = plain ? socket.getChannel() : null;
        return channel == null ? new StreamLink(this) : new ChannelLink(channel, input, loop);
    }

    public void close() {
        try {
            socket.close();
        } catch (IOException e) {
            LOG.debug("Could not close {}", socket, e);
        }
    }
}
