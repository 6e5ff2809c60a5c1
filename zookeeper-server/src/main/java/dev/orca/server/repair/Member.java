package dev.orca.server.repair;

import java.io.IOException;
import java.util.Set;

/** The server that is being looked after, as a member of its ensemble. Safe for any thread. */
public interface Member {
    Set<Long> otherVoters();

    /** Observers too, which may hold the last good copy of a record. */
    Set<Long> otherServers();

    boolean isVoter();

    boolean isQuorum(Set<Long> servers);

    /** True while it neither leads, follows nor observes. */
    boolean looking();

    /** True if an operator has run {@code orca recover --accept-loss} on it. */
    boolean acceptsLoss();

    /** Makes a leader of a later epoch expire every session, since a lost lock node would leave two holders. */
    void oweSessionExpiry(long epoch) throws IOException;

    /** Makes it stop serving and go back to the election. */
    void leaveRole(String reason);
}
