package dev.orca.server.link;

import dev.orca.core.wire.Link;
import dev.orca.core.wire.Packet;
import dev.orca.server.engine.Engine;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.apache.commons.io.output.ProxyOutputStream;

/** A {@link Link} on a socket. The engine's loop uses it, and any thread may close it. */
public abstract class SocketLink implements Link {
    private static final int STREAM_BUFFER_BYTES = 256 << 10;

    /** Bytes that are not framed as packets. */
    public interface Payload {
        void writeTo(OutputStream out) throws IOException;
    }

    protected final Engine engine;
    private final CompletableFuture<String> closed = new CompletableFuture<>();
    private final AtomicLong streamedBytes = new AtomicLong();

    protected SocketLink(Engine engine) {
        this.engine = engine;
    }

    /** Starts to read. Call it on the engine's loop. */
    public final void start(Receiver receiver) {
        onClose(reason -> engine.post(() -> receiver.closed(reason)));
        startReading(receiver);
    }

    protected abstract void startReading(Receiver receiver);

    /** Writes it away from the engine's loop, behind all packets so far, and then tells the core. */
    public abstract void stream(Payload payload, Runnable sent);

    /** How much of all payloads the socket has taken. */
    public final long streamedBytes() {
        return streamedBytes.get();
    }

    /** Bytes of packets that the socket has not taken. Any thread may ask. */
    public abstract long queuedBytes();

    @Override
    public final void close(String reason) {
        if (closed.complete(reason)) {
            closeSocket();
        }
    }

    protected abstract void closeSocket();

    public final boolean isClosed() {
        return closed.isDone();
    }

    /** The action runs on the thread that closes the link, and is given the reason. */
    public final void onClose(Consumer<String> action) {
        var unused = closed.thenAccept(action);
    }

    /** On a thread that may block. */
    protected final void write(Payload payload, OutputStream socket, Runnable sent) {
        OutputStream counted = new ProxyOutputStream(socket) {
            @Override
            protected void afterWrite(int bytes) {
                streamedBytes.addAndGet(bytes);
            }
        };
        try {
            OutputStream out = new BufferedOutputStream(counted, STREAM_BUFFER_BYTES);
            payload.writeTo(out);
            out.flush();
            engine.post(sent::run);
        } catch (IOException | RuntimeException e) {
            close(e.toString());
        }
    }

    protected final void deliver(Receiver receiver, Packet packet) throws IOException {
        if (!isClosed()) {
            receiver.receive(packet);
        }
    }
}
