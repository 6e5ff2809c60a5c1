package dev.orca.core;

import dev.orca.cad.LostRanges;
import dev.orca.core.wire.Packet;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The tree and the sessions. */
public interface Database {
    /** Of the tree. */
    long lastZxid();

    Version version();

    /** The last transactions that were applied, oldest first. */
    List<Entry> recent();

    LostRanges lostRanges();

    Proposal parseProposal(byte[] transaction) throws IOException;

    /** A write that a learner has forwarded. The owner stands for that learner. */
    Write parseWrite(Packet request, Object owner) throws IOException;

    /** On the leader: the first transaction of an epoch, which records the zxids that the epoch passes over. */
    Proposal openEpoch(long epochStart, long applied);

    /** On the leader: closes every session to new requests, and returns the writes that end them. */
    List<Write> expireAllSessions();

    /** On the leader: a client of this session has been heard from. */
    void renewSession(long session, int timeoutMillis);

    /**
     * On the leader: renews a session and changes its owner. Returns false if it has expired.
     *
     * @param learner stands for the learner that it moves to; null for this server
     */
    boolean moveSession(long session, int timeoutMillis, @Nullable Object learner);

    /**
     * On the leader: makes a server a session's owner, unless it has another. Returns false if so, or if it has ended
     * or is local.
     *
     * @param learner stands for that server; null for this one
     */
    boolean keepSession(long session, @Nullable Object learner);

    /** On a learner: the timeouts of the sessions that have been heard from since the last call. */
    Map<Long, Integer> takeActiveSessions();
}
