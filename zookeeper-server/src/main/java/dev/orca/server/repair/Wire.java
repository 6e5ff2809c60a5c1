package dev.orca.server.repair;

/** The election connections, as far as repair uses them. Safe for any thread. */
public interface Wire {
    boolean connected(long server);

    /** Starts to connect, and returns at once. */
    void connect(long server);

    /** Queues a frame, or drops it if there is no connection or no room. */
    void send(long server, byte[] frame);

    /** Sends this server's vote again, so that any server that has found a leader meanwhile says so. */
    void repeatVote();
}
