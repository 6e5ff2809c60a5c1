package org.apache.zookeeper.server;

import dev.orca.server.replica.Replica;
import dev.orca.server.request.Patrol;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;

/** For a zoo.cfg that names ZooKeeper's NIO factory. Internal to Orca. */
@NullMarked
public final class OrcaNioFactory extends NIOServerCnxnFactory implements OrcaFactory {
    private final ScheduledExecutorService patrolThread =
            Executors.newSingleThreadScheduledExecutor(new DefaultThreadFactory("orca-patrol", true));
    private final Patrol patrol = new Patrol(patrolThread);
    private volatile @Nullable Replica replica;

    public OrcaNioFactory() {}

    @Override
    protected NIOServerCnxn createConnection(SocketChannel socket, SelectionKey key, SelectorThread selector)
            throws IOException {
        return new OrcaNioCnxn(zkServer, socket, key, this, selector, patrol);
    }

    @Override
    public void shutdown() {
        super.shutdown();
        patrolThread.shutdown();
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
