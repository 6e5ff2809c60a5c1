package org.apache.zookeeper.server;

import dev.orca.server.engine.Replica;
import java.io.IOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;

/** For a zoo.cfg that names ZooKeeper's NIO factory. Internal to Orca. */
@NullMarked
public final class OrcaNioFactory extends NIOServerCnxnFactory implements OrcaFactory {
    private volatile @Nullable Replica replica;

    public OrcaNioFactory() {}

    @Override
    protected NIOServerCnxn createConnection(SocketChannel socket, SelectionKey key, SelectorThread selector)
            throws IOException {
        return new OrcaNioCnxn(zkServer, socket, key, this, selector);
    }

    @Override
    public void attach(Replica owner) {
        replica = owner;
    }

    @Override
    public @Nullable Replica replica() {
        return replica;
    }
}
