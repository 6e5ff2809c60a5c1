package dev.orca.faults.workload;

/** A client that makes its own connections, and plays until the pace ends it. */
interface Actor {
    void play(Pace pace) throws InterruptedException;
}
