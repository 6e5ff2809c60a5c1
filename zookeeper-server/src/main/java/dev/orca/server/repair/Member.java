package dev.orca.server.repair;

import dev.orca.server.engine.Engine;
import java.io.IOException;
import java.util.Set;

/** The server that is being looked after, as a member of its ensemble. Safe for any thread. */
public interface Member extends Standpoint {
    long id();

    Set<Long> otherVoters();

    /** Observers too, which may hold the last good copy of a record. */
    Set<Long> otherServers();

    boolean isVoter();

    boolean isQuorum(Set<Long> servers);

    /** Stores a configuration as proposed. */
    void proposeConfiguration(String text) throws IOException;

    /** Runs a change to its files. A failure stops the server. */
    void write(Engine.Step change) throws IOException;

    /** True if an operator has run {@code orca recover --accept-loss} on it. */
    boolean acceptsLoss();

    /** True if that was {@code orca recover --discard}. */
    boolean discards();

    void withdrawConsent();

    /** True if, as in ZooKeeper, a majority of empty servers may start a new ensemble without the rest. */
    boolean foundsByMajority();

    /** Puts into its lineage how far it knows the history to be durable now. */
    void noteDurable();

    /** Makes a leader of a later epoch expire every session, since a lost lock node would leave two holders. */
    void oweSessionExpiry(long epoch) throws IOException;

    /** Makes it stop serving and go back to the election. */
    void leaveRole(String reason);
}
