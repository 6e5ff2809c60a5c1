package dev.orca.server.follow;

import dev.orca.cad.Mode;
import java.io.IOException;
import org.apache.zookeeper.server.quorum.QuorumPacket;

/** How a learner and its leader speak of progress: Orca's way or ZooKeeper's. Guarded by the engine. */
interface Uplink {
    /** Takes a packet that is not a proposal. Returns false if it is not part of this exchange. */
    boolean receive(QuorumPacket packet) throws IOException;

    void logged(long zxid);

    /** The leader has committed this zxid with a packet of its own. Called before it is applied. */
    void committed(long zxid);

    /** Moves the journal on, and tells the leader what it needs to know. */
    void burst(long now) throws IOException;

    /** Stops using the lease. Returns whether the leader can be told. */
    boolean handBack();

    Mode mode();
}
