package dev.orca.server.replica;

import java.time.Duration;
import java.util.Set;

/** What a replica needs of the server around it: a member of an ensemble, or a standalone one. Safe for any thread. */
public interface Peer {
    long id();

    /** Negative while there is none. */
    long leader();

    Set<Long> voters();

    /** Also those of a configuration that is only proposed. */
    Set<Long> currentAndNextVoters();

    Duration tick();

    int initTicks();

    int syncTicks();

    /** Closes every client's connection that is not carried, and takes no new one until a role serves again. */
    void dismissClients();

    /** For an application that embeds the server, and has forbidden it to exit. */
    void shutDown();
}
