package dev.orca.simulator.server;

import dev.orca.core.wire.Packet;
import dev.orca.server.engine.Engine;
import dev.orca.server.link.PacketCodec;
import dev.orca.server.link.SocketLink;
import dev.orca.simulator.machine.Endpoint;
import dev.orca.simulator.machine.Loop;
import dev.orca.simulator.machine.Scene;
import dev.orca.simulator.story.Knob;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A link between a leader and a learner. Each packet goes through the wire's codec, as a piece of its own. */
final class QuorumLink extends SocketLink {
    private final RunningServer server;
    private final Endpoint socket;
    private final Loop loop;
    private List<byte[]> unflushed = new ArrayList<>(2);
    private int unflushedBytes;
    private @Nullable Runnable read;
    private boolean paused;
    private long receivedBytes;

    QuorumLink(RunningServer server, Endpoint socket, Engine engine) {
        super(engine);
        this.server = server;
        this.socket = socket;
        this.loop = (Loop) engine.loop();
        socket.onReadable(() -> {});
    }

    static byte[] encode(Packet packet, Scene scene, Endpoint from) {
        if (scene.tracing()) {
            scene.say("  " + from.site() + " > " + from.other().site() + "  " + PacketText.of(packet));
        }
        ByteBuf bytes = Unpooled.wrappedBuffer(
                        new byte[20 + packet.dataBytes() + (packet.identities() == null ? 0 : 64)])
                .clear();
        PacketCodec.write(packet, bytes);
        return bytes.isWritable() ? ByteBufUtil.getBytes(bytes) : bytes.array();
    }

    @Override
    protected void startReading(Receiver receiver) {
        Runnable reader = () -> read(receiver);
        read = reader;
        socket.onReadable(() -> loop.deliver(reader));
        reader.run();
    }

    /** As on a channel, a pause takes effect only after all that one read has brought. */
    private void read(Receiver receiver) {
        if (paused) {
            return;
        }
        engine.execute(() -> {
            for (int left = server.scene().setup().number(Knob.SOCKET_BYTES); left > 0 && socket.peek() != null; ) {
                byte[] piece = Objects.requireNonNull(socket.read());
                left -= piece.length;
                receivedBytes += piece.length;
                deliver(receiver, Objects.requireNonNull(PacketCodec.read(Unpooled.wrappedBuffer(piece))));
            }
        });
        if (socket.peek() != null) {
            loop.execute(Objects.requireNonNull(read));
        } else if (socket.atEnd()) {
            close("the other side closed the connection");
        }
    }

    @Override
    public long receivedBytes() {
        return receivedBytes;
    }

    @Override
    public void pause(boolean pause) {
        if (paused && !pause && read != null) {
            loop.execute(read);
        }
        paused = pause;
    }

    @Override
    public void send(Packet packet) {
        if (!isClosed()) {
            byte[] bytes = encode(packet, server.scene(), socket);
            unflushed.add(bytes);
            unflushedBytes += bytes.length;
            if (packet.type() == Packet.PROPOSAL) {
                server.audit().checkMemory("the queue to a learner", queuedBytes(), 0);
            }
        }
    }

    @Override
    public void flush() {
        if (!unflushed.isEmpty()) {
            socket.send(unflushed);
            unflushed = new ArrayList<>(2);
            unflushedBytes = 0;
        }
    }

    @Override
    public boolean hasRoom() {
        if (unflushedBytes > 512) {
            flush();
        }
        if (!socket.hasRoom()) {
            socket.whenThereIsRoom(engine::wake);
        }
        return socket.hasRoom();
    }

    @Override
    public long queuedBytes() {
        return unflushedBytes + socket.unsentBytes();
    }

    /** The packet that announces it goes in the same piece, so that the learner never waits within a read. */
    @Override
    public void stream(Payload payload, Runnable sent) {
        if (isClosed()) {
            return;
        }
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.writeBytes(unflushed.remove(unflushed.size() - 1));
        flush();
        server.later(server.diskDelay(), () -> {
            write(payload, out, sent);
            byte[] piece = out.toByteArray();
            boolean breaksOff = !server.scene().calm() && server.dice().percent(3);
            socket.send(List.of(
                    breaksOff ? Arrays.copyOf(piece, server.dice().between(Integer.BYTES, piece.length)) : piece));
            if (breaksOff) {
                server.scene().disturb(server.scene().now());
                close("the connection broke during the snapshot");
            }
        });
    }

    @Override
    protected void closeSocket() {
        socket.close();
    }
}
