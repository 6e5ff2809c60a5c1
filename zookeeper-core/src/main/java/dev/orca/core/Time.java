package dev.orca.core;

/** The two clocks. */
public interface Time {
    /** Monotonic, and above zero. It may stand still while the machine is suspended. */
    long nanos();

    long wallMillis();
}
