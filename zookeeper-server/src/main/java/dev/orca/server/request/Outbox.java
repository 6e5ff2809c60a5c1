package dev.orca.server.request;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.apache.zookeeper.ClientCnxn;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One connection's output, first in, first out. A ping that overtook a held event would advance the client's zxid, and
 * after a reconnect the server would take that event as delivered. Guarded by its own monitor.
 */
public final class Outbox {
    /** The connection's side. */
    public interface Wire {
        /** Writes whole messages. Returns false if the socket is full: the wire then calls {@link #drained} later. */
        boolean write(List<ByteBuffer[]> messages, int bytes);

        /** Runs the task on the connection's thread, after the work in hand. */
        void later(Runnable task);

        /** Stops reading requests, or resumes, according to {@link #congested}. */
        void congestionChanged();

        void close();
    }

    private static final Logger LOG = LoggerFactory.getLogger(Outbox.class);
    /** Past either of these the connection's requests are not read. */
    private static final int CONGESTED_MESSAGES = 1000;

    private static final long CONGESTED_BYTES = 4L << 20;
    /** Watch events come whether or not we read. A client this far behind on them is disconnected. */
    private static final long MAX_EVENT_BYTES = 32L << 20;

    private static final int EVENT_OVERHEAD_BYTES = 200;
    private static final int BATCH_BYTES = 64 * 1024;

    /** A null {@code parts} closes the connection. */
    private static final class Message {
        final ByteBuffer @Nullable [] parts;
        final int bytes;
        final boolean event;
        final long hold;

        Message(ByteBuffer @Nullable [] parts, int bytes, boolean event, long hold) {
            this.parts = parts;
            this.bytes = bytes;
            this.event = event;
            this.hold = hold;
        }
    }

    private final Wire wire;
    private final @Nullable OutputGate gate;
    private final Runnable sendTask = this::send;
    private final ArrayDeque<Message> queue = new ArrayDeque<>(4);
    private long bytes;
    private long eventBytes;
    private long highestHold;
    private boolean sendQueued;
    private boolean socketFull;
    private boolean closed;
    private volatile boolean congested;

    /** @param gate null on a server that holds nothing back: a standalone or read-only one */
    public Outbox(Wire wire, @Nullable OutputGate gate) {
        this.wire = wire;
        this.gate = gate;
    }

    /** Takes a message as ZooKeeper serialises it. A reply or an event is a length, a header and a body. */
    public void add(ByteBuffer[] parts) {
        int size = 0;
        for (ByteBuffer part : parts) {
            size += part.remaining();
        }
        boolean event = parts.length == 3 && parts[1].getInt(0) == ClientCnxn.NOTIFICATION_XID;
        enqueue(new Message(parts, size, event, gate == null ? 0 : gate.holdFor(this, event)));
    }

    /** Closes the connection once all before has left. */
    public void addClose() {
        enqueue(new Message(null, 0, false, 0));
    }

    public boolean congested() {
        return congested;
    }

    /** The socket has room again. */
    public void drained() {
        synchronized (this) {
            socketFull = false;
        }
        send();
    }

    /** The connection is closing: writes what may leave, and drops what is held. */
    public synchronized void close() {
        boolean more = !closed;
        while (more) {
            more = writeBatch();
        }
        closed = true;
        queue.clear();
    }

    /** Returns whether nothing is held any more. */
    boolean durableThrough(long zxid) {
        boolean free;
        synchronized (this) {
            free = closed || highestHold <= zxid;
        }
        sendLater();
        return free;
    }

    private void enqueue(Message message) {
        boolean overflow;
        boolean changed;
        synchronized (this) {
            if (closed) {
                return;
            }
            queue.add(message);
            bytes += message.bytes;
            eventBytes += message.event ? message.bytes + EVENT_OVERHEAD_BYTES : 0;
            highestHold = Math.max(highestHold, message.hold);
            overflow = eventBytes > MAX_EVENT_BYTES;
            if (overflow) {
                closed = true;
                queue.clear();
            }
            changed = updateCongestion();
        }
        if (overflow) {
            LOG.warn("Closing {}: it is over {} bytes behind on watch events", wire, MAX_EVENT_BYTES);
            wire.later(wire::close);
            return;
        }
        if (changed) {
            wire.congestionChanged();
        }
        sendLater();
    }

    private void sendLater() {
        synchronized (this) {
            if (sendQueued || socketFull || releasable() == null) {
                return;
            }
            sendQueued = true;
        }
        wire.later(sendTask);
    }

    private void send() {
        boolean closing;
        boolean changed;
        synchronized (this) {
            sendQueued = false;
            boolean more = true;
            while (more && !socketFull) {
                more = writeBatch();
            }
            Message next = releasable();
            closing = next != null && next.parts == null;
            changed = updateCongestion();
        }
        if (closing) {
            wire.close();
        } else if (changed) {
            wire.congestionChanged();
        }
    }

    /** Returns false if there was nothing to write. */
    private boolean writeBatch() {
        List<ByteBuffer[]> batch = new ArrayList<>(2);
        int size = 0;
        for (Message next = releasable();
                next != null && next.parts != null && size < BATCH_BYTES;
                next = releasable()) {
            queue.remove();
            batch.add(next.parts);
            size += next.bytes;
            eventBytes -= next.event ? next.bytes + EVENT_OVERHEAD_BYTES : 0;
        }
        if (batch.isEmpty()) {
            return false;
        }
        bytes -= size;
        socketFull = !wire.write(batch, size);
        return true;
    }

    private @Nullable Message releasable() {
        Message next = queue.peek();
        return next == null || (next.hold > 0 && gate != null && next.hold > gate.durable()) ? null : next;
    }

    private boolean updateCongestion() {
        boolean now = queue.size() > CONGESTED_MESSAGES || bytes > CONGESTED_BYTES;
        if (now == congested) {
            return false;
        }
        congested = now;
        return true;
    }
}
