package dev.orca.server.follow;

import dev.orca.server.engine.Proposal;
import java.io.IOException;
import org.apache.zookeeper.server.quorum.QuorumPacket;

/** What Orca needs from ZooKeeper's {@code Follower} or {@code Observer} beyond their public methods. */
public interface LearnerSeam {

    /** Answers a ping with the sessions that have been active. */
    void answerPing(QuorumPacket ping) throws IOException;

    /** Passes on the leader's verdict on a session that has reconnected. */
    void sessionRevalidated(QuorumPacket verdict) throws IOException;

    /** For the observers of an observer master. */
    default void committed(Proposal proposal) {}

    default void activated(Proposal reconfig, long nextLeader) {}
}
