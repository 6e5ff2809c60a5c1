package dev.orca.core.lead;

import dev.orca.cad.Coordinator;
import dev.orca.core.Database;
import dev.orca.core.Zxids;
import dev.orca.core.role.Pipeline;
import dev.orca.core.role.Resumption;
import dev.orca.core.role.Resumptions;
import dev.orca.core.wire.Packet;
import dev.orca.core.wire.SessionPackets;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The leader's part when a session resumes: a new owner, and the zxid to wait for. */
final class SessionMoves {
    private final Database database;
    private final Pipeline pipeline;
    private final Proposer proposer;
    private final Coordinator coordinator;
    private final Feeds feeds;

    private boolean ended;

    SessionMoves(Epoch epoch, Pipeline pipeline, Proposer proposer, Coordinator coordinator) {
        this.database = epoch.around().database();
        this.feeds = epoch.feeds();
        this.pipeline = pipeline;
        this.proposer = proposer;
        this.coordinator = coordinator;
    }

    void toLeader(Resumption resumption) {
        Resumptions resumptions = pipeline.resumptions();
        if (!ended && resumptions.arrived(resumption)) {
            long session = resumption.session();
            boolean valid = database.moveSession(session, resumption.timeoutMillis(), null);
            proposer.disown(session);
            resumptions.judged(
                    new SessionPackets.Verdict(session, valid, OptionalLong.of(lastZxidOf(session))),
                    resumptions.stamp());
        }
    }

    /** @param stamp the zxid field of the question, which the answer repeats */
    void toLearner(Feed feed, SessionPackets.Renewal renewal, long stamp) {
        if (ended) {
            return;
        }
        long session = renewal.session();
        boolean valid = database.moveSession(session, renewal.timeoutMillis(), feed.token());
        boolean failedSome = proposer.disown(session);
        long lastZxid = lastZxidOf(session);
        Packet verdict = SessionPackets.verdict(stamp, session, valid, lastZxid);
        // ZooKeeper passes it on at once, so it must follow the commits. Its observer master needs verdicts in order.
        boolean settled = !failedSome
                && lastZxid <= pipeline.gate().durable()
                && feed.hasAnnounced(lastZxid)
                && !feed.owed().holdsVerdict();
        if (feed.learner().isOrca() || settled) {
            feed.send(verdict);
        } else {
            feed.owed().holdVerdict();
            answerInTurn(feed, verdict);
        }
    }

    /**
     * Those of the sessions that live and have no other owner, which are now that server's.
     *
     * @param feed null for this server
     */
    List<Long> keep(List<Long> sessions, @Nullable Feed feed) {
        Object owner = feed == null ? null : feed.token();
        return sessions.stream()
                .filter(session -> database.keepSession(session, owner))
                .toList();
    }

    /** No session moves from now on. A client that tries is sent away by the end of the role. */
    void end() {
        ended = true;
    }

    /** Sends a ZooKeeper learner this packet once all that it has forwarded so far is durable. */
    void answerInTurn(Feed feed, Packet answer) {
        proposer.inTurn(() -> {
            if (feeds.contains(feed)) {
                coordinator.ask(feed.server(), feed.owed().add(answer, proposer.lastProposed()));
                feeds.call(feed);
            }
        });
    }

    /** Covers the session's writes, and the epoch's opening, which is by no session and says which zxids were lost. */
    private long lastZxidOf(long session) {
        // No learner ever applies the start of an epoch, and each has all that came before it.
        long applied = pipeline.gate().applied();
        long last = Math.max(Zxids.counter(applied) == 0 ? 0 : applied, pipeline.lastPendingOf(session));
        return Math.max(last, proposer.lastPreparedOf(session));
    }
}
