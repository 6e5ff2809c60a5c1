package dev.orca.cad;

import java.util.Locale;

/** When a write is acknowledged. The order is part of the wire format: add at the end. */
public enum WriteRule {
    /** A majority has it on disk. */
    DISK,
    /** A fast quorum has it in memory, or a majority on disk. */
    SAUCR,
    /** A majority has it in memory. */
    MEMORY,
    /** The leader has it in memory. */
    LEADER;

    /** Whether an acknowledged write can still be lost. */
    public boolean acknowledgesEarly() {
        return this == MEMORY || this == LEADER;
    }

    /** The spelling in zoo.cfg. */
    public String configName() {
        return name().toLowerCase(Locale.ROOT);
    }
}
