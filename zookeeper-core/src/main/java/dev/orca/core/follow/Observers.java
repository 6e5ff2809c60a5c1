package dev.orca.core.follow;

import dev.orca.core.Entry;
import dev.orca.core.wire.Packet;

/** The observers behind a follower that is an observer master. */
public interface Observers {
    Observers NONE = new Observers() {};

    /** Called before the tree changes, or an observer that syncs in between would be sent this twice. */
    default void committed(Entry entry) {}

    default void activated(Entry reconfig, long nextLeader) {}

    /** Passes the leader's verdict on a session on, and returns true, if an observer has asked for it. */
    default boolean takeVerdict(Packet verdict) {
        return false;
    }
}
