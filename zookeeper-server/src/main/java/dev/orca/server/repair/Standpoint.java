package dev.orca.server.repair;

import dev.orca.core.Configurations;

/** What a server's answers depend on besides its files. Safe for any thread. */
public interface Standpoint {
    /** True while it has no role. */
    boolean looking();

    boolean isWitness();

    Configurations configurations();
}
