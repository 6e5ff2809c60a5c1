package dev.orca.server.request;

import java.util.ArrayDeque;
import org.apache.zookeeper.proto.RequestHeader;
import org.apache.zookeeper.server.RequestRecord;
import org.jspecify.annotations.Nullable;

/** The requests that one connection has read and put off, in order. One thread adds, and one takes. */
final class Inbox {
    record Packet(RequestHeader header, RequestRecord body, int bytes) {}

    private static final int FULL_BYTES = 256 << 10;

    private final ClientMemory memory;
    private final ArrayDeque<Packet> queue = new ArrayDeque<>(0);
    private boolean closed;
    private volatile long bytes;

    Inbox(ClientMemory memory) {
        this.memory = memory;
    }

    boolean isEmpty() {
        return bytes == 0;
    }

    boolean isFull() {
        return bytes > FULL_BYTES;
    }

    long heldBytes() {
        return bytes;
    }

    synchronized void add(RequestHeader header, RequestRecord body) {
        if (!closed) {
            Packet packet = new Packet(header, body, body.limit() + ClientMemory.MESSAGE_OVERHEAD_BYTES);
            queue.add(packet);
            hold(bytes + packet.bytes());
        }
    }

    /** It stays here while it runs, so that no new request finds the inbox empty and overtakes it. */
    synchronized @Nullable Packet first() {
        return queue.peek();
    }

    synchronized void removeFirst() {
        if (!closed) {
            hold(bytes - queue.remove().bytes());
        }
    }

    synchronized void discard() {
        closed = true;
        queue.clear();
        hold(0);
    }

    private void hold(long total) {
        memory.charge(total - bytes);
        bytes = total;
    }
}
