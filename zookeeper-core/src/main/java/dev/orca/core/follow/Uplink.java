package dev.orca.core.follow;

import dev.orca.cad.Mode;
import dev.orca.core.wire.Packet;
import java.io.IOException;

/** How a learner and its leader speak of progress: Orca's way or ZooKeeper's. */
sealed interface Uplink permits OrcaUplink, ClassicUplink {
    /** Takes a packet that is not a proposal. Returns false if it is not part of this exchange. */
    boolean receive(Packet packet) throws IOException;

    default void logged(long zxid) {}

    /** The leader has committed this zxid with a packet of its own. Called before it is applied. */
    default void committed(long zxid) {}

    /** Moves the journal on, and queues what the leader needs to know. */
    void burst(long now);

    /** Stops using the lease. Returns whether the leader can be told. */
    boolean handBack();

    /** False until the leader has said which write rule is in force. */
    boolean knowsMode();

    Mode mode();
}
