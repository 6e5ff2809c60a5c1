package org.apache.zookeeper.server;

import dev.orca.server.config.OrcaConfig;
import dev.orca.server.engine.Replica;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.ServerSocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.Objects;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;

/**
 * ZooKeeper's Netty factory on event loops that the quorum's sockets can share. Those are the JDK's own channels, so
 * the loops use the JDK's selector. The static methods stand in for calls in the superclass. Internal to Orca.
 */
@NullMarked
public final class OrcaNettyFactory extends NettyServerCnxnFactory implements OrcaFactory {
    /** Set during the superclass's constructor, so it must have no initialiser. */
    private @Nullable EventLoopGroup workers;

    private volatile @Nullable Replica replica;

    public OrcaNettyFactory() {}

    public static EventLoopGroup newLoops(int threads) {
        return new NioEventLoopGroup(threads, new DefaultThreadFactory("orca-io", true));
    }

    public static EventLoopGroup newWorkers(NettyServerCnxnFactory factory) {
        EventLoopGroup group = newLoops(OrcaConfig.fromSystemProperties().ioThreads());
        if (factory instanceof OrcaNettyFactory orca) {
            orca.workers = group;
        }
        return group;
    }

    public static Class<? extends ServerSocketChannel> serverChannel() {
        return NioServerSocketChannel.class;
    }

    public EventLoop loop() {
        return Objects.requireNonNull(workers, "ZooKeeper's Netty factory is not patched")
                .next();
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
