package dev.orca.server.follow;

import java.io.IOException;
import org.apache.zookeeper.server.Request;
import org.apache.zookeeper.server.quorum.QuorumPacket;

/** What Orca needs from ZooKeeper's {@code Follower} or {@code Observer} beyond their public methods. */
public interface LearnerSeam {
    /** Sends a client's write to the leader. */
    void forward(Request write) throws IOException;

    /** Answers a ping with the sessions that have been active. */
    void answerPing(QuorumPacket ping) throws IOException;

    /** Passes on the leader's verdict on a session that has reconnected. */
    void sessionRevalidated(QuorumPacket verdict) throws IOException;

    /** For the observers of an observer master. */
    default void proposed(QuorumPacket proposal) {}

    default void committed(long zxid) {}

    default void activated(long zxid, long nextLeader) {}
}
