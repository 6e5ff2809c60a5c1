package dev.orca.server.request;

import static dev.orca.server.request.ClientMemory.GRAIN_BYTES;
import static dev.orca.server.request.ClientMemory.MESSAGE_OVERHEAD_BYTES;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * An entry in an {@link Outbox}, which guards it. A reply or an event is a length, a header and the pieces of a body.
 * One with no parts closes the connection.
 */
final class Message {
    static final int HEADER_AT = 1;
    static final int BODY_AT = 2;

    private static final ByteBuffer[] CLOSE = {};

    final boolean event;
    /** The zxid that must be durable before it leaves. */
    final long hold;

    private ByteBuffer[] parts = CLOSE;
    private List<byte[]> sharedArrays = List.of();
    private boolean unmade;
    private long bytes;
    private int unwritten;
    private int firstUnwrittenPart;

    Message(boolean event, long hold) {
        this.event = event;
        this.hold = hold;
    }

    Message with(ByteBuffer[] content) {
        parts = content;
        unmade = false;
        sharedArrays = List.of();
        unwritten = 0;
        for (ByteBuffer part : content) {
            unwritten = Math.addExact(unwritten, part.remaining());
        }
        bytes = unwritten;
        if (large()) {
            sharedArrays = new ArrayList<>();
            for (int i = BODY_AT; i < content.length; i++) {
                if (ReplyBody.shares(content[i].remaining())) {
                    sharedArrays.add(content[i].array());
                }
            }
        }
        return this;
    }

    /** Until the reply is made, this has only its header, and weighs what the reply keeps alive. */
    Message awaiting(ByteBuffer header, UnmadeReply reply) {
        parts = new ByteBuffer[] {header};
        unmade = true;
        sharedArrays = reply.heldArrays();
        bytes = reply.otherHeldBytes();
        for (byte[] array : sharedArrays) {
            bytes += array.length;
        }
        return this;
    }

    /** Keeps the header that it has waited with, which the gate has stamped. */
    Message madeAs(ByteBuffer[] content) {
        content[HEADER_AT] = parts[0];
        return with(content);
    }

    boolean unmade() {
        return unmade;
    }

    boolean closes() {
        return parts.length == 0;
    }

    boolean large() {
        return unwritten > GRAIN_BYTES;
    }

    int unwrittenBytes() {
        return unwritten;
    }

    long weight() {
        return bytes + MESSAGE_OVERHEAD_BYTES;
    }

    /** The part of its weight that other messages may hold too. */
    List<byte[]> sharedArrays() {
        return sharedArrays;
    }

    ByteBuffer[] unwrittenParts() {
        return firstUnwrittenPart == 0 ? parts : Arrays.copyOfRange(parts, firstUnwrittenPart, parts.length);
    }

    /** Counts that many bytes as written, which must be fewer than are left. */
    ByteBuffer[] takeFront(int wanted) {
        List<ByteBuffer> front = new ArrayList<>();
        unwritten -= wanted;
        for (int left = wanted; left > 0; ) {
            ByteBuffer part = parts[firstUnwrittenPart];
            int taken = Math.min(left, part.remaining());
            front.add(part.slice(part.position(), taken));
            left -= taken;
            if (!part.position(part.position() + taken).hasRemaining()) {
                firstUnwrittenPart++;
            }
        }
        return front.toArray(ByteBuffer[]::new);
    }
}
