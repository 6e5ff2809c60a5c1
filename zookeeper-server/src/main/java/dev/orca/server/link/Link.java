package dev.orca.server.link;

import java.io.IOException;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.zookeeper.server.quorum.QuorumPacket;
import org.jspecify.annotations.Nullable;

/** A quorum connection after its handshake. Sending never blocks; the owner bounds {@link #queuedBytes}. */
public abstract class Link {
    /** Takes what arrives, in order, on a thread of the link's. */
    public interface Receiver {
        void receive(QuorumPacket packet) throws IOException;
    }

    private final Queue<QuorumPacket> queue = new ConcurrentLinkedQueue<>();
    private final AtomicLong queuedBytes = new AtomicLong();
    private final CompletableFuture<String> closed = new CompletableFuture<>();
    private volatile long packetsReceived;
    private long silentMillis;

    /** Starts to read. Nothing is sent before this either. */
    public abstract void start(Receiver receiver) throws IOException;

    /** Queues a packet for the next {@link #flush}. Any thread may call this. */
    public final void send(QuorumPacket packet) {
        if (!closed.isDone()) {
            queuedBytes.addAndGet(Packets.weight(packet));
            queue.add(packet);
        }
    }

    /** Writes what is queued, as far as the socket takes it. Only the event loop calls this. */
    public abstract void flush();

    /** Stops or resumes reading. Only the event loop calls this. */
    public abstract void pause(boolean paused);

    public final long queuedBytes() {
        return queuedBytes.get();
    }

    public final void close(String reason) {
        if (closed.complete(reason)) {
            queue.clear();
            closeSocket();
        }
    }

    public final boolean isClosed() {
        return closed.isDone();
    }

    /** Runs the action once the link is closed, on the thread that closes it. */
    public final void onClose(Runnable action) {
        var unused = closed.thenRun(action);
    }

    /**
     * Waits a while for the link to close, and says why if it has. Closes it once nothing has arrived during calls that
     * add up to {@code silenceMillis}. Only one thread may call this.
     */
    public final @Nullable String awaitClose(long silenceMillis, long waitMillis) throws InterruptedException {
        long seen = packetsReceived;
        String reason = awaitCloseFor(waitMillis);
        silentMillis = packetsReceived == seen ? silentMillis + waitMillis : 0;
        if (reason == null && silentMillis >= silenceMillis) {
            close("nothing arrived for " + silentMillis + " ms");
            return closed.join();
        }
        return reason;
    }

    /** Why the link closed, or null if it is still open after the given time. */
    public final @Nullable String awaitCloseFor(long millis) throws InterruptedException {
        try {
            return closed.get(millis, TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            return null;
        } catch (ExecutionException e) {
            throw new IllegalStateException(e);
        }
    }

    protected abstract void closeSocket();

    @SuppressWarnings("NonAtomicVolatileUpdate") // One thread reads from the socket.
    protected final void deliver(Receiver receiver, QuorumPacket packet) throws IOException {
        packetsReceived++;
        if (!closed.isDone()) {
            receiver.receive(packet);
        }
    }

    protected final boolean hasQueued() {
        return !queue.isEmpty();
    }

    protected final @Nullable QuorumPacket nextQueued() {
        QuorumPacket packet = queue.poll();
        if (packet != null) {
            queuedBytes.addAndGet(-Packets.weight(packet));
        }
        if (packet instanceof TimedPing ping) {
            ping.leftQueue(queue.size());
        }
        return packet;
    }
}
