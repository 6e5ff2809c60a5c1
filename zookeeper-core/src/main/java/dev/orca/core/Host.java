package dev.orca.core;

/** Whoever runs the core: a server, or a simulator. */
public interface Host extends Time {
    long random();

    /** Asks for a burst after the events in hand. */
    void wake();

    /** Makes sure of a burst by this time. */
    void wakeBy(long nanos);

    void info(String line);

    void warn(String line);
}
