package dev.orca.faults.workload;

import java.time.Duration;
import java.util.function.Function;

/**
 * One client of a workload.
 *
 * @param server the server that it always uses, with a new session after each broken connection; or {@link #ROAMS}
 * @param pauseMillis the mean time between two rounds
 */
record Role(int server, int pauseMillis, Duration sessionTimeout, Function<Session, Client> client) {
    /** Keeps its session, and takes it to any server. */
    static final int ROAMS = 0;

    /** Outlasts an election, and is short enough for a dead holder's lock to pass on within a sequence. */
    private static final Duration USUAL_TIMEOUT = Duration.ofSeconds(6);

    Role(int server, int pauseMillis, Function<Session, Client> client) {
        this(server, pauseMillis, USUAL_TIMEOUT, client);
    }
}
