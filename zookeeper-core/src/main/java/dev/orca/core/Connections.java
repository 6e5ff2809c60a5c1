package dev.orca.core;

import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/** This server's client connections, which may outlive a role that ends in a handover. */
public interface Connections {
    /** For requests in flight to be answered. A connection that still has one then is not carried. */
    Duration QUIET_WITHIN = Duration.ofMillis(200);

    /**
     * Puts new requests off. A connection that no role has taken over some time later is closed.
     *
     * @param onQuiet an event, with the sessions of the connections that have nothing in flight
     */
    void hold(Consumer<List<Long>> onQuiet);

    /**
     * Keeps those of the quiet connections open beyond this role, for the next one to claim. All that has been applied
     * must be durable, so that nothing which they were told can be lost.
     */
    void carry(List<Long> sessions, long epoch);
}
