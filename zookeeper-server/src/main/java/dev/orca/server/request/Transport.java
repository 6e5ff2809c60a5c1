package dev.orca.server.request;

import java.io.IOException;
import org.apache.zookeeper.proto.RequestHeader;
import org.apache.zookeeper.server.RequestRecord;
import org.apache.zookeeper.server.ServerCnxn.DisconnectReason;

/** What a {@link Connection} needs of its socket, and of ZooKeeper's object for it. */
public interface Transport extends Outbox.Wire {
    /** Hands a request to the server. */
    void run(RequestHeader header, RequestRecord body) throws IOException;

    void stopReading();

    /** May deliver requests before it returns. */
    void startReading();

    /** Counts whole requests, the handshake included. */
    long received();

    /** Requests that were run, and have no reply yet. */
    long unanswered();

    /**
     * Offers the socket what it has not taken, and returns how much that still is. Left alone, the kernel reports room
     * only when a third of its buffer is free, which can take a slow client longer than its session lasts.
     */
    long pushUnsent();

    /** Zero until the client has asked for a session. */
    int sessionTimeoutMillis();

    /** Whether it uses TLS, and a crowd of handshakes slows its own. */
    default boolean inHandshakeCrowd() {
        return false;
    }

    /** Whether it has work or state that ends with the server's role, and so must not be carried into the next. */
    default boolean endsWithRole() {
        return false;
    }

    /** Renews the session, as a request would. */
    void touchSession();

    boolean isOpen();

    /** Closes once the socket has taken what was written. */
    void closeWhenSent();

    void closeNow(DisconnectReason reason);
}
