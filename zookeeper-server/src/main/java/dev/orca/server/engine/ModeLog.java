package dev.orca.server.engine;

import dev.orca.cad.Mode;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs each change of the mode in force. Guarded by the engine. */
public final class ModeLog {
    private static final Logger LOG = LoggerFactory.getLogger(ModeLog.class);

    private final Replica replica;
    private @Nullable Mode logged;

    public ModeLog(Replica replica) {
        this.replica = replica;
    }

    public void inForce(Mode mode) {
        if (mode.equals(logged)) {
            return;
        }
        logged = mode;
        Mode configured = replica.config().mode();
        if (mode.equals(configured)) {
            LOG.info("Mode {} is in force", mode.name());
        } else {
            LOG.warn("Mode {} is in force, not {}: {}", mode.name(), configured.name(), Vitals.modeReason(replica));
        }
    }
}
