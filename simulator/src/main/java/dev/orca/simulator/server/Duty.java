package dev.orca.simulator.server;

import java.io.IOException;

/** What the peer's thread does for one role, from the election to the next. */
sealed interface Duty permits Leadership, Learning {
    /** May block. An exception ends the role. */
    interface Job {
        void run() throws IOException, InterruptedException;
    }

    void begin() throws IOException, InterruptedException;

    /** Does a chore, if one waits. */
    void work() throws IOException, InterruptedException;

    void end();
}
