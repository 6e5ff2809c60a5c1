package dev.orca.server.lead;

import dev.orca.core.Zxids;
import dev.orca.server.engine.Proposal;
import dev.orca.server.engine.Term;
import dev.orca.server.link.Packets;
import dev.orca.server.request.Resumptions.Settlement;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.zookeeper.KeeperException.SessionExpiredException;
import org.apache.zookeeper.server.ServerCnxn;
import org.apache.zookeeper.server.quorum.LeaderZooKeeperServer;
import org.apache.zookeeper.server.quorum.QuorumPacket;

/** The leader's part when a session resumes: a new owner, and the zxid to wait for. Guarded by the engine. */
final class SessionMoves {
    private final Leading leading;
    private final Term term;
    private final LeaderZooKeeperServer server;
    private final Proposer proposer;

    SessionMoves(Leading leading, Proposer proposer) {
        this.leading = leading;
        this.term = leading.term();
        this.server = leading.server();
        this.proposer = proposer;
    }

    void toLeader(ServerCnxn connection, long session, int timeout) throws IOException {
        boolean valid = server.getSessionTracker().touchSession(session, timeout) && giveTo(ServerCnxn.me, session);
        proposer.disown(session);
        if (!leading.isOpen()) {
            // Clients are let in just before the epoch's opening is proposed. Only a barrier covers that.
            server.finishSessionInit(connection, valid);
            return;
        }
        Settlement settlement = new Settlement(term.resumptions().stamp(), lastZxidOf(session));
        term.resumptions().settled(settlement, () -> server.finishSessionInit(connection, valid));
    }

    /** @param stamp the zxid field of the question, which the answer repeats */
    void toLearner(Feed feed, Object owner, long session, int timeout, long stamp) {
        boolean valid = server.checkIfValidGlobalSession(session, timeout) && giveTo(owner, session);
        boolean failedSome = proposer.disown(session);
        long lastZxid = lastZxidOf(session);
        // ZooKeeper reads no further than the verdict.
        byte[] body = ByteBuffer.allocate(Packets.VERDICT_BYTES + Long.BYTES)
                .putLong(session)
                .put((byte) (valid ? 1 : 0))
                .putLong(lastZxid)
                .array();
        QuorumPacket verdict = Packets.of(Packets.REVALIDATE, stamp, body);
        // ZooKeeper passes it on at once, so it must follow the commits. Its observer master needs verdicts in order.
        boolean settled =
                !failedSome && lastZxid <= term.gate().durable() && !feed.owed().holdsVerdict();
        if (feed.isOrca() || settled) {
            feed.send(verdict);
        } else {
            feed.owed().holdVerdict();
            leading.answerInTurn(feed, verdict);
        }
    }

    /** Returns false if the session has expired. */
    private boolean giveTo(Object owner, long session) {
        try {
            server.setOwner(session, owner);
            return true;
        } catch (SessionExpiredException e) {
            return false;
        }
    }

    /** Covers the session's writes, and the epoch's opening, which is by no session and says which zxids were lost. */
    private long lastZxidOf(long session) {
        // No learner ever applies the start of an epoch, and each has all that came before it.
        long last = Zxids.counter(term.gate().applied()) == 0 ? 0 : term.gate().applied();
        for (Proposal proposal : term.pending()) {
            if (proposal.request().sessionId == session || proposal.request().sessionId == 0) {
                last = proposal.zxid();
            }
        }
        return last;
    }
}
