package dev.orca.server.exit;

import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.Future;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/** Event loops whose death ends the process. Netty logs an error that escapes a loop, and lets its thread return. */
public final class EssentialLoops extends NioEventLoopGroup {
    private final AtomicBoolean stopping;

    public EssentialLoops(String name, int threads) {
        this(name, threads, new AtomicBoolean());
    }

    private EssentialLoops(String name, int threads, AtomicBoolean stopping) {
        super(threads, watched(new DefaultThreadFactory(name, true), stopping));
        this.stopping = stopping;
    }

    private static ThreadFactory watched(ThreadFactory threads, AtomicBoolean stopping) {
        return loop -> threads.newThread(() -> {
            loop.run();
            if (!stopping.get()) {
                Fatal.exit("the event loop " + Thread.currentThread().getName() + " has ended", null);
            }
        });
    }

    @Override
    public Future<?> shutdownGracefully(long quietPeriod, long timeout, TimeUnit unit) {
        stopping.set(true);
        return super.shutdownGracefully(quietPeriod, timeout, unit);
    }
}
