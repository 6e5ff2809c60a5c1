package org.apache.zookeeper.server;

import dev.orca.cad.Mode;
import dev.orca.server.replica.Loops;
import dev.orca.server.replica.Replica;
import io.netty.channel.EventLoop;
import java.util.List;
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

    /** Null on a server that an application has built from ZooKeeper's own parts. */
    @Nullable
    Replica replica();

    static void attach(ServerCnxnFactory port, Replica replica) {
        Mode mode = replica.config().mode();
        if (port instanceof OrcaFactory orca) {
            orca.attach(replica);
        } else if (!mode.equals(Mode.STOCK)) {
            throw new IllegalArgumentException("serverCnxnFactory: mode %s needs the Netty or NIO factory, not %s"
                    .formatted(mode.name(), port.getClass().getName()));
        }
    }

    static Loops loopsOf(List<ServerCnxnFactory> ports) {
        return new Loops(ports.stream()
                .map(port -> port instanceof OrcaFactory orca ? orca.loops() : List.<EventLoop>of())
                .toList());
    }

    /** Stands in for the look-up of {@code zookeeper.serverCnxnFactory}. */
    static String className(String property) {
        String named = System.getProperty(property);
        if (named == null || named.equals(NettyServerCnxnFactory.class.getName())) {
            return OrcaNettyFactory.class.getName();
        }
        return named.equals(NIOServerCnxnFactory.class.getName()) ? OrcaNioFactory.class.getName() : named;
    }
}
