package dev.orca.server.request;

import org.jspecify.annotations.Nullable;

/** A server whose connections must pass their output through a gate. */
public interface Gated {
    OutputGate outputs();

    static @Nullable OutputGate outputsOf(@Nullable Object server) {
        return server instanceof Gated gated ? gated.outputs() : null;
    }
}
