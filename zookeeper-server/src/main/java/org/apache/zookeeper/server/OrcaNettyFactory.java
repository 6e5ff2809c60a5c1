package org.apache.zookeeper.server;

import dev.orca.server.config.OrcaConfig;
import dev.orca.server.exit.EssentialLoops;
import dev.orca.server.replica.Replica;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.socket.ServerSocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.util.ResourceLeakDetector;
import io.netty.util.concurrent.Promise;
import java.lang.invoke.MethodHandles;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * ZooKeeper's Netty factory on event loops that the quorum's sockets can share. Those are the JDK's own channels, so
 * the loops use the JDK's selector. The static methods stand in for calls in the superclass. Internal to Orca.
 */
@NullMarked
public final class OrcaNettyFactory extends NettyServerCnxnFactory implements OrcaFactory {
    private static final Logger LOG = LoggerFactory.getLogger(OrcaNettyFactory.class);

    static {
        // Netty otherwise wraps some buffers and takes their stack traces, so every access must allow for two kinds.
        if (System.getProperty("io.netty.leakDetection.level") == null) {
            ResourceLeakDetector.setLevel(ResourceLeakDetector.Level.DISABLED);
        }
    }

    /** Set during the superclass's constructor, so it must have no initialiser. */
    private @Nullable EventLoopGroup workers;

    private volatile @Nullable Replica replica;

    public OrcaNettyFactory() {}

    public static EventLoopGroup newLoops(int threads) {
        return new EssentialLoops("orca-io", threads);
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

    /**
     * Closes the old port first, as ZooKeeper's default factory does. The superclass closes it last, so it cannot move to
     * another address with the same port, and after a failure it takes the old address for still open.
     */
    @Override
    public void reconfigure(InetSocketAddress address) {
        try {
            getParentChannel().close().syncUninterruptibly();
            awaitNextSelect(getParentChannel().eventLoop());
            MethodHandles.privateLookupIn(NettyServerCnxnFactory.class, MethodHandles.lookup())
                    .findVarHandle(NettyServerCnxnFactory.class, "localAddress", InetSocketAddress.class)
                    .set(this, address);
            start();
        } catch (Exception e) {
            LOG.error("Cannot listen for clients on {}: {}", address, e.toString());
        }
    }

    /** Only then does the JDK free a closed channel's port. What a loop schedules itself runs after its next select. */
    private static void awaitNextSelect(EventLoop loop) {
        Promise<Boolean> selected = loop.newPromise();
        loop.execute(() -> {
            var unused = loop.schedule(() -> selected.trySuccess(true), 0, TimeUnit.SECONDS);
        });
        // Bounded, since a loop that shuts down drops what it has scheduled.
        selected.awaitUninterruptibly(1, TimeUnit.SECONDS);
    }

    @Override
    public List<EventLoop> loops() {
        List<EventLoop> loops = new ArrayList<>();
        Objects.requireNonNull(workers, "ZooKeeper's Netty factory is not patched")
                .forEach(loop -> loops.add((EventLoop) loop));
        return loops;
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
