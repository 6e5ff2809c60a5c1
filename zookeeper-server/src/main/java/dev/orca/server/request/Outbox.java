package dev.orca.server.request;

import static dev.orca.server.request.ClientMemory.GRAIN_BYTES;
import static dev.orca.server.request.Message.BODY_AT;
import static dev.orca.server.request.Message.HEADER_AT;

import dev.orca.server.exit.Fatal;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.apache.zookeeper.ClientCnxn;
import org.jspecify.annotations.Nullable;

/**
 * One connection's output, first in, first out. A ping that overtook a held event would advance the client's zxid, and
 * after a reconnect the server would take that event as delivered. Guarded by its own monitor.
 */
public final class Outbox {
    /** The socket's side. */
    public interface Wire {
        /**
         * Returns false if the socket has not taken it all: the wire then calls {@link Connection#drained} later.
         *
         * @param messages how many messages end in these bytes
         */
        boolean write(List<ByteBuffer[]> parts, int bytes, int messages);

        /** Runs the task after the work in hand, or at once if a write only queues. */
        void sendLater(Runnable task);

        /** The same for a large write, which takes its turn behind those of other connections. */
        void sendInTurn(Runnable task);

        /** The same for a small write that starts with a watch event. */
        default void announceInTurn(Runnable task) {
            sendLater(task);
        }
    }

    /** What the connection must act on. Never called under the outbox's monitor. */
    interface Listener {
        void congestionEnded();

        /** All before the close has been written. */
        void finished();

        void tooFarBehindOnEvents();
    }

    /** Watch events come whether or not we run requests. A client this far behind on them is disconnected. */
    static final long MAX_EVENT_BYTES = 32L << 20;

    /** Past either of these the connection's requests are put off. Events do not count, or they could starve it. */
    private static final int CONGESTED_REPLIES = 1000;

    private static final long CONGESTED_BYTES = 4L << 20;
    private static final int BATCH_BYTES = 64 * 1024;

    private enum Send {
        NONE,
        SMALL,
        EVENT,
        LARGE
    }

    private final Wire wire;
    private final Listener listener;
    private final ClientMemory memory;
    private final Runnable sendSmall = Fatal.guarded(() -> send(0));
    private final Runnable sendLarge = Fatal.guarded(() -> send(1));
    private final ArrayDeque<Message> queue = new ArrayDeque<>(4);
    private @Nullable OutputGate gate;
    private int replies;
    private int unmadeReplies;
    private long replyBytes;
    private long eventBytes;
    /** The part of the queue that is charged as shared arrays. */
    private long sharedBytes;

    private long chargedBytes;
    private long writtenBytes;
    /** The write that a full socket has not finished, or zero. */
    private int stuckBytes;

    private long highestHold;
    private boolean sendQueued;
    private boolean closed;

    /** Changes only under the engine's lock. */
    private long toldZxid;

    private volatile boolean congested;

    /** @param gate null on a server that holds nothing back: a standalone or read-only one */
    Outbox(Wire wire, Listener listener, @Nullable OutputGate gate, ClientMemory memory) {
        this.wire = wire;
        this.listener = listener;
        this.gate = gate;
        this.memory = memory;
    }

    void add(ByteBuffer[] parts) {
        boolean event = parts.length > BODY_AT && parts[HEADER_AT].getInt(0) == ClientCnxn.NOTIFICATION_XID;
        if (!event && parts.length > HEADER_AT) {
            stamp(parts[HEADER_AT]);
        }
        enqueue(held(event).with(parts));
    }

    /** Takes a reply now, with what it reveals, whose length and body {@link #fill} brings later. */
    Message reserve(ByteBuffer header, UnmadeReply reply) {
        stamp(header);
        Message place = held(false).awaiting(header, reply);
        enqueue(place);
        return place;
    }

    void fill(Message place, ByteBuffer[] parts) {
        synchronized (this) {
            if (closed) {
                return;
            }
            count(place, -1);
            count(place.madeAs(parts), 1);
        }
        carryOn();
    }

    private void stamp(ByteBuffer header) {
        if (gate != null) {
            toldZxid = gate.stamp(header, toldZxid);
        }
    }

    private Message held(boolean event) {
        return new Message(event, gate == null ? 0 : gate.holdFor(this, event));
    }

    /** Closes the connection once all before has left. */
    void addClose() {
        enqueue(new Message(false, 0));
    }

    /** Call it on the lane. Returns false, with nothing changed, if a message waits for what that gate does not cover. */
    synchronized boolean moveBehind(OutputGate next) {
        boolean free = !closed && highestHold <= next.durable();
        if (free) {
            gate = next;
        }
        return free;
    }

    synchronized boolean isOpen() {
        return !closed;
    }

    synchronized boolean waitsForClientAlone() {
        return stuckBytes > 0 && unmadeReplies == 0;
    }

    boolean congested() {
        return congested;
    }

    /** Whether the output waits for the client, and not for us. */
    synchronized boolean socketFull() {
        return stuckBytes > 0;
    }

    synchronized long writtenBytes() {
        return writtenBytes;
    }

    synchronized long heldBytes() {
        return replyBytes + eventBytes + stuckBytes;
    }

    /** The socket has room again. */
    void drained() {
        synchronized (this) {
            setStuck(0);
        }
        send(0);
    }

    /** The connection is closing: writes what may leave and the socket takes, and drops the rest. */
    synchronized void close() {
        writeReleased(Integer.MAX_VALUE);
        discard();
    }

    synchronized void discard() {
        closed = true;
        while (!queue.isEmpty()) {
            count(queue.remove(), -1);
        }
        setStuck(0);
        settle();
    }

    /** Returns whether nothing is held any more. */
    boolean durableThrough(long zxid) {
        boolean free;
        Send due;
        synchronized (this) {
            free = closed || highestHold <= zxid;
            due = claimSend();
        }
        arrange(due);
        return free;
    }

    private void enqueue(Message message) {
        boolean overflow;
        Send due;
        synchronized (this) {
            if (closed) {
                return;
            }
            queue.add(message);
            count(message, 1);
            highestHold = Math.max(highestHold, message.hold);
            overflow = eventBytes > MAX_EVENT_BYTES;
            if (overflow) {
                discard();
            }
            settle();
            if (!congested && tooManyReplies()) {
                congested = true;
            }
            due = claimSend();
        }
        if (overflow) {
            listener.tooFarBehindOnEvents();
        } else {
            arrange(due);
        }
    }

    /** Returns what the caller must arrange, once it has left the monitor. */
    private Send claimSend() {
        Message next = sendQueued || stuckBytes > 0 ? null : releasable();
        if (next == null) {
            return Send.NONE;
        }
        sendQueued = true;
        if (next.large()) {
            return Send.LARGE;
        }
        return next.event ? Send.EVENT : Send.SMALL;
    }

    private void arrange(Send due) {
        if (due == Send.SMALL) {
            wire.sendLater(sendSmall);
        } else if (due == Send.EVENT) {
            wire.announceInTurn(sendSmall);
        } else if (due == Send.LARGE) {
            wire.sendInTurn(sendLarge);
        }
    }

    private void send(int largeWrites) {
        boolean finished;
        synchronized (this) {
            sendQueued = false;
            writeReleased(largeWrites);
            Message next = releasable();
            finished = stuckBytes == 0 && next != null && next.closes();
            if (finished) {
                discard();
            }
        }
        if (finished) {
            listener.finished();
        } else {
            carryOn();
        }
    }

    /** After the queue has changed: ends a congestion that is over, and arranges the next write. */
    private void carryOn() {
        boolean relieved;
        Send due;
        synchronized (this) {
            settle();
            relieved = congested && !tooManyReplies();
            if (relieved) {
                congested = false;
            }
            due = claimSend();
        }
        arrange(due);
        if (relieved) {
            listener.congestionEnded();
        }
    }

    /** Stops at a full socket, at a held message, at the close, or when it has made that many large writes. */
    private void writeReleased(int largeWrites) {
        int left = largeWrites;
        for (Message next = releasable(); stuckBytes == 0 && next != null && !next.closes(); next = releasable()) {
            if (next.large() && left-- == 0) {
                return;
            }
            int limit = next.large() ? memory.largestWriteBytes() : GRAIN_BYTES;
            if (next.unwrittenBytes() > limit) {
                write(List.<ByteBuffer[]>of(next.takeFront(limit)), limit, 0);
            } else {
                writeBatch(limit);
            }
        }
    }

    private void writeBatch(int limit) {
        List<ByteBuffer[]> batch = new ArrayList<>(2);
        int size = 0;
        for (Message next = releasable();
                next != null && !next.closes() && size < BATCH_BYTES && next.unwrittenBytes() <= limit;
                next = releasable()) {
            count(queue.remove(), -1);
            batch.add(next.unwrittenParts());
            size += next.unwrittenBytes();
        }
        write(batch, size, batch.size());
    }

    private void write(List<ByteBuffer[]> parts, int bytes, int messages) {
        writtenBytes += bytes;
        // A write that fails may close this outbox before it returns.
        if (!wire.write(parts, bytes, messages) && !closed) {
            setStuck(bytes);
        }
    }

    private void setStuck(int bytes) {
        long change = inGrains(bytes) - inGrains(stuckBytes);
        if (change != 0) {
            memory.chargeCopy(change);
        }
        stuckBytes = bytes;
    }

    private static long inGrains(long bytes) {
        return bytes - bytes % GRAIN_BYTES;
    }

    private @Nullable Message releasable() {
        Message next = queue.peek();
        return next == null || next.unmade() || (next.hold > 0 && gate != null && next.hold > gate.durable())
                ? null
                : next;
    }

    /** @param sign 1 for a message that joins the queue, and -1 for one that leaves it */
    private void count(Message message, int sign) {
        long weight = sign * message.weight();
        if (message.event) {
            eventBytes += weight;
        } else {
            replies += sign;
            unmadeReplies += message.unmade() ? sign : 0;
            replyBytes += weight;
        }
        List<byte[]> shared = message.sharedArrays();
        if (!shared.isEmpty()) {
            sharedBytes += sign > 0 ? memory.share(shared) : -memory.unshare(shared);
        }
    }

    private void settle() {
        long due = inGrains(replyBytes + eventBytes - sharedBytes);
        if (due != chargedBytes) {
            memory.charge(due - chargedBytes);
            chargedBytes = due;
        }
    }

    private boolean tooManyReplies() {
        return replies > CONGESTED_REPLIES
                || unmadeReplies > 0
                || (replyBytes > GRAIN_BYTES && (replyBytes > CONGESTED_BYTES || memory.tight()));
    }
}
