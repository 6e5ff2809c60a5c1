package dev.orca.faults.workload;

import java.util.function.Function;

/**
 * One client of a workload.
 *
 * @param server the server that it always uses, with a new session after each broken connection; or {@link #ROAMS}
 * @param pauseMillis the mean time between two rounds
 */
record Role(int server, int pauseMillis, Function<Session, Client> client) {
    /** Keeps its session, and takes it to any server. */
    static final int ROAMS = 0;
}
