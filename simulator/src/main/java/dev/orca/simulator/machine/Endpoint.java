package dev.orca.simulator.machine;

import dev.orca.simulator.story.Dice;
import dev.orca.simulator.story.Mark;
import java.util.ArrayDeque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One end of a connection. What is sent arrives in order, in the pieces that it was sent in. */
public final class Endpoint {
    private final Network network;
    private final Scene scene;
    private final int site;
    private final @Nullable ServerProcess process;
    private final ArrayDeque<byte[]> arrived = new ArrayDeque<>(4);

    private Endpoint other = this;
    private Runnable onReadable = () -> {};
    private @Nullable Runnable onRoom;
    private long unreadByOther;
    private long lastArrival;
    private boolean closed;
    private boolean otherClosed;
    private boolean severed;

    /** @param process null for a client */
    public Endpoint(Network network, int site, @Nullable ServerProcess process) {
        this.network = network;
        this.scene = network.scene();
        this.site = site;
        this.process = process;
    }

    /** Returns the other end. */
    public Endpoint connectTo(int server, ServerProcess acceptor) {
        other = new Endpoint(network, server, acceptor);
        other.other = this;
        return other;
    }

    /** It runs as an event of this end's process, whenever a piece or the close has arrived. */
    public void onReadable(Runnable action) {
        onReadable = action;
    }

    public void send(List<byte[]> pieces) {
        for (byte[] piece : pieces) {
            unreadByOther += piece.length;
        }
        transmit(() -> other.arrived.addAll(pieces));
    }

    private void transmit(Runnable arrival) {
        if (!closed && !severed) {
            lastArrival = Math.max(lastArrival, network.arrival(site, other.site));
            scene.at(lastArrival, other.process, () -> {
                if (!other.closed && !other.otherClosed) {
                    arrival.run();
                    other.onReadable.run();
                }
            });
        }
    }

    public byte @Nullable [] read() {
        byte[] piece = closed ? null : arrived.poll();
        if (piece != null) {
            other.unreadByOther -= piece.length;
            if (other.onRoom != null && other.hasRoom()) {
                scene.at(scene.soon(), other.process, other.onRoom);
                other.onRoom = null;
            }
        }
        return piece;
    }

    public byte @Nullable [] peek() {
        return closed ? null : arrived.peek();
    }

    /** Whether the other end has closed, and all before that has been read. */
    public boolean atEnd() {
        return otherClosed && arrived.isEmpty();
    }

    /** What has been sent, and does not fit into the kernels' buffers. */
    public long unsentBytes() {
        return Math.max(0, unreadByOther - network.socketBytes());
    }

    public boolean hasRoom() {
        return unsentBytes() == 0;
    }

    /** Runs once. */
    public void whenThereIsRoom(Runnable action) {
        scene.mark(Mark.SOCKET_FULL);
        onRoom = action;
    }

    /** What was sent before still arrives. */
    public void close() {
        transmit(() -> other.otherClosed = true);
        closed = true;
    }

    /** The other end loses what it has not read. */
    public void reset() {
        transmit(other::lose);
        closed = true;
    }

    /** Nothing more gets through, and neither end is told. */
    public void sever() {
        severed = true;
        other.severed = true;
    }

    /** This end finds out that the connection is gone. */
    public void notice() {
        scene.at(scene.now(), process, () -> {
            if (!closed && !otherClosed) {
                lose();
                onReadable.run();
            }
        });
    }

    private void lose() {
        arrived.clear();
        otherClosed = true;
    }

    /** Whether both ends are open, and nothing that a fault has held up is still on its way. */
    public boolean isHealthy() {
        long soon = scene.now() + Dice.MS;
        return !severed && !closed && !other.closed && lastArrival < soon && other.lastArrival < soon;
    }

    public boolean isClosed() {
        return closed;
    }

    public Endpoint other() {
        return other;
    }

    public int site() {
        return site;
    }
}
