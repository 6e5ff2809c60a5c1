package dev.orca.server.request;

import org.jspecify.annotations.Nullable;

/** A server whose connections must pass their output through a gate, or such a connection. */
public interface Gated {
    /** Null while there is no role whose gate it could be. */
    @Nullable
    OutputGate outputs();

    static @Nullable OutputGate outputsOf(@Nullable Object server) {
        return server instanceof Gated gated ? gated.outputs() : null;
    }
}
