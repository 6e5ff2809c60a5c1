package dev.orca.cad;

import java.util.Locale;

/** How a server answers reads. The order is part of the wire format: add at the end. */
public enum ReadRule {
    /** From whatever it has, as ZooKeeper does. */
    LOCAL,
    /** Under a lease, or after asking the leader. */
    ACTIVE_SET;

    /** The spelling in zoo.cfg. */
    public String configName() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
