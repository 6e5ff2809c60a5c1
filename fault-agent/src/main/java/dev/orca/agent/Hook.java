package dev.orca.agent;

/** A family of calls that the agent can take over. The order is part of the control file's format. */
public enum Hook {
    /** Forces can be slowed, held and failed. */
    FORCE,
    /** Writes to files can be held and failed. */
    WRITE,
    /** Forces are recorded in a {@link DurableImage}. Needs {@link #FORCE}. */
    DURABLE_IMAGE,
    /** The monotonic clock can run fast or slow, and stand still during a suspend. */
    CLOCK,
    /** Outgoing connections go through the controlling process. */
    CONNECT
}
