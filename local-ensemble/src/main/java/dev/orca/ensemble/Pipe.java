package dev.orca.ensemble;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.Deque;

/** One direction of a connection between two servers. The {@link Switchboard}'s thread owns it. */
final class Pipe {
    /** Past this we stop reading, and the sender's socket fills up as it would on a real network. */
    private static final int MAX_HELD_BYTES = 4 << 20;

    /** An empty chunk stands for the end of the stream. */
    private record Chunk(ByteBuffer bytes, long sentNanos) {}

    private final SocketChannel source;
    private final SocketChannel sink;
    private final Links.Link link;
    private final Deque<Chunk> held = new ArrayDeque<>();
    private int heldBytes;
    private boolean sourceEnded;
    private boolean sinkFull;
    private boolean sinkBroken;
    private boolean finished;

    Pipe(SocketChannel source, SocketChannel sink, Links.Link link) {
        this.source = source;
        this.sink = sink;
        this.link = link;
    }

    boolean wantsToRead() {
        return !sourceEnded && heldBytes < MAX_HELD_BYTES;
    }

    boolean wantsToWrite() {
        return sinkFull;
    }

    /** Whether the end of the stream has been delivered. */
    boolean isFinished() {
        return finished;
    }

    /** Whether the receiver is gone for good, and not merely done sending. */
    boolean isSinkBroken() {
        return sinkBroken;
    }

    void read(ByteBuffer scratch, long nowNanos) {
        int count;
        try {
            count = source.read(scratch.clear());
        } catch (IOException reset) {
            count = -1;
        }
        if (count != 0) {
            sourceEnded = count < 0;
            ByteBuffer bytes = ByteBuffer.allocate(Math.max(0, count));
            held.add(new Chunk(bytes.put(scratch.flip()).flip(), nowNanos));
            heldBytes += bytes.capacity();
        }
    }

    /** Delivers what is due, and returns how long until more is, or {@link Long#MAX_VALUE}. */
    long deliver(long nowNanos) {
        sinkFull = false;
        while (!held.isEmpty() && !link.blocked) {
            Chunk chunk = held.element();
            long waitNanos = chunk.sentNanos() + link.delayNanos - nowNanos;
            if (waitNanos > 0) {
                return waitNanos;
            }
            if (!send(chunk.bytes())) {
                sinkFull = true;
                break;
            }
            heldBytes -= held.remove().bytes().capacity();
        }
        return Long.MAX_VALUE;
    }

    private boolean send(ByteBuffer bytes) {
        try {
            if (bytes.capacity() == 0) {
                finished = true;
                sink.shutdownOutput();
            } else if (!sinkBroken) {
                link.deliveredBytes += sink.write(bytes);
                return !bytes.hasRemaining();
            }
        } catch (IOException gone) {
            sinkBroken = true;
        }
        return true;
    }
}
