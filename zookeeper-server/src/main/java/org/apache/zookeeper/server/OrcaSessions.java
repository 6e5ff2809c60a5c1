package org.apache.zookeeper.server;

import io.netty.channel.EventLoop;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;

/** What only this package can see of a client's connection. Internal to Orca. */
@NullMarked
public final class OrcaSessions {
    private OrcaSessions() {}

    /** Null unless it is one of Netty's. */
    public static @Nullable EventLoop loopOf(@Nullable ServerCnxn connection) {
        return connection instanceof NettyServerCnxn netty ? netty.getChannel().eventLoop() : null;
    }

    /** As a request would. A session that has ended is not renewed, and its end closes the connection. */
    public static void renew(ZooKeeperServer server, ServerCnxn connection) {
        server.getSessionTracker().touchSession(connection.getSessionId(), connection.getSessionTimeout());
    }
}
