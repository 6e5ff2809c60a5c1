package dev.orca.core.lead;

import dev.orca.core.Version;
import dev.orca.core.wire.Link;
import dev.orca.core.wire.Packet;

/** A leader's link to one learner, with ZooKeeper's books on it. */
public interface LearnerLink extends Link {
    void identified(long server, boolean observer);

    /** Counts the learner among those that are sent proposals. */
    void forwarding();

    /** Whether the operator wants every sync to be by snapshot. */
    boolean insistsOnSnapshot();

    /** Takes a slot among the concurrent syncs. An observer is refused when there is none. */
    boolean beginSync(boolean snapshot);

    /** Closing the link does this too. */
    void endSync();

    /** Writes a {@link Packet#SNAP} and the tree, away from the core. Nothing may be sent until the event comes. */
    void sendSnapshot(long zxid, Version version, Runnable sent);

    long snapshotBytesSent();
}
