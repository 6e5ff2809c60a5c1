package dev.orca.server.engine;

import io.netty.channel.embedded.EmbeddedChannel;

/** An engine for tests in other packages, on a loop that has no thread. */
public final class TestEngine {
    private TestEngine() {}

    public static Engine create() {
        return new Engine(new EmbeddedChannel().eventLoop(), failure -> {
            throw new AssertionError(failure);
        });
    }
}
