package dev.orca.server.engine;

/** A thread that works in rounds, and rests between them. Any thread may call it. */
public interface Worker {
    long UNTIL_WOKEN = Long.MAX_VALUE;
    /** In the place of a rest: there is no further round. */
    long DONE = -1;

    interface Round {
        /** Returns for how many nanoseconds to rest. */
        long run();
    }

    /** Cuts the rest short. If a round is under way, another follows it. */
    void wake();

    /** Waits for the round under way. It does not interrupt, which would close the channel of a file in use. */
    void stop();

    /** Interrupts the round under way, and does not wait for it. */
    void abandon();
}
