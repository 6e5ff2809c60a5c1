package org.apache.zookeeper.server;

import org.jspecify.annotations.NullMarked;

/** Renews a session as a request would, with the timeout that only this package can see. Internal to Orca. */
@NullMarked
public final class OrcaSessions {
    private OrcaSessions() {}

    /** A session that has ended is not renewed, and its end closes the connection. */
    public static void renew(ZooKeeperServer server, ServerCnxn connection) {
        server.getSessionTracker().touchSession(connection.getSessionId(), connection.getSessionTimeout());
    }
}
