package dev.orca.server.lead;

import java.io.IOException;
import org.apache.zookeeper.server.quorum.QuorumPacket;

/** What Orca's leader needs from ZooKeeper's {@code Leader} and {@code LearnerHandler} beyond their public methods. */
public interface LeaderSeam {
    /** The handler thread of one learner. */
    interface Handler {
        /** Records who is at the other end, for JMX and the admin server. */
        void identified(long server, boolean observer);

        /** Counts the learner among those that are sent proposals. */
        void forwarding();

        /** Takes a slot among the concurrent syncs; refuses an observer when there is none. */
        AutoCloseable beginSync(boolean snapshot) throws IOException, InterruptedException;

        /** A packet has arrived from the learner. */
        void received(QuorumPacket packet);

        void sent(QuorumPacket packet);
    }

    void proposed(long zxid, int bytes);

    /** False if a configuration that was activated along with the epoch names another leader. */
    boolean mayCommit();
}
