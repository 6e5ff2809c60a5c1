package dev.orca.server.replica;

import dev.orca.server.exit.EssentialLoops;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which event loop runs the core, and which serve clients. */
public final class Loops {
    private final List<EventLoop> clients;
    private final EventLoop core;
    private final @Nullable EventLoopGroup own;

    /**
     * A single client loop runs the core too, so that a small machine pays for no hand-off. Beside more, the core gets a
     * thread that no client shares.
     *
     * @param ports the loops of each client port; none for the NIO factory
     */
    public Loops(List<List<EventLoop>> ports) {
        this.clients = ports.stream().flatMap(List::stream).toList();
        boolean shares = !clients.isEmpty() && ports.stream().allMatch(loops -> loops.size() <= 1);
        this.own = shares ? null : new EssentialLoops("orca-core", 1);
        this.core = own == null ? clients.get(0) : own.next();
    }

    /** On loops that someone else runs and closes. */
    public Loops(EventLoop core, List<EventLoop> clients) {
        this.clients = clients;
        this.core = core;
        this.own = null;
    }

    EventLoop core() {
        return core;
    }

    List<EventLoop> clients() {
        return clients;
    }

    void close() {
        if (own != null) {
            var unused = own.shutdownGracefully();
        }
    }
}
