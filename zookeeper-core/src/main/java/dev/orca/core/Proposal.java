package dev.orca.core;

import dev.orca.cad.Footprint;
import org.jspecify.annotations.Nullable;

/** A transaction, parsed. */
public interface Proposal extends Entry {
    /** Zero for one by no session. */
    long session();

    /** The tag that a learner sent with the write, or its client's xid. */
    int tag();

    boolean closesSession();

    Footprint footprint();

    /** The configuration that it proposes, if it is a reconfig. */
    byte @Nullable [] configuration();

    /**
     * Changes the tree, and fires the watches of the connections on the core's thread.
     *
     * @param awaited a client of this server waits for it
     */
    Commit apply(boolean awaited);
}
