package org.apache.zookeeper.server;

import io.netty.channel.EventLoop;
import java.util.List;

import dev.orca.server.replica.Replica;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;

/** A connection factory whose connections can hold their output back. Internal to Orca. */
@NullMarked
public interface OrcaFactory {
    /** Those that its connections run on. */
    default List<EventLoop> loops() {
        return List.of();
    }

    void attach(Replica replica);

    /** Null on a standalone server. */
    @Nullable
    Replica replica();

    /** Stands in for the look-up of {@code zookeeper.serverCnxnFactory}. */
    static String className(String property) {
        String named = System.getProperty(property);
        if (named == null || named.equals(NettyServerCnxnFactory.class.getName())) {
            return OrcaNettyFactory.class.getName();
        }
        return named.equals(NIOServerCnxnFactory.class.getName()) ? OrcaNioFactory.class.getName() : named;
    }
}
