package dev.orca.core.wire;

import java.io.IOException;

/** A connection between a leader and a learner. Sending never blocks. */
public interface Link {
    /** The core's end of a link. */
    interface Receiver {
        /** An exception ends the role. */
        void receive(Packet packet) throws IOException;

        /** Never called from within {@link #close}. */
        void closed(String reason);
    }

    /** Queues a packet for the next {@link #flush}. */
    void send(Packet packet);

    void flush();

    /** False while the socket is behind. The core is woken when it no longer is. */
    boolean hasRoom();

    /** Grows with each read, also within a packet that is slow to arrive. */
    long receivedBytes();

    /** Stops or resumes reading. */
    void pause(boolean paused);

    void close(String reason);
}
