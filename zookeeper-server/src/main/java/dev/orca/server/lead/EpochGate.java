package dev.orca.server.lead;

import dev.orca.cad.Quorum;
import dev.orca.saucr.EpochRule;
import dev.orca.saucr.EpochRule.Answer;
import dev.orca.saucr.EpochRule.Position;
import dev.orca.saucr.EpochRule.Verdict;
import dev.orca.saucr.Sizes;
import dev.orca.server.engine.Clock;
import dev.orca.server.engine.Quorums;
import dev.orca.server.engine.Replica;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.zookeeper.server.quorum.QuorumPeer;
import org.apache.zookeeper.server.quorum.flexible.QuorumVerifier;
import org.jspecify.annotations.Nullable;

/** Holds a would-be leader and its learners' threads until the {@link EpochRule} lets it lead. Its own monitor. */
final class EpochGate {
    private static final long POLL_MILLIS = 200;
    /** Before it accepts a loss, the leader gives absent servers this long to bring a more complete log. */
    private static final long LAST_CALL_NANOS = Duration.ofSeconds(3).toNanos();

    private final Replica replica;
    private final LineageGate lineage;
    private final Map<Long, Answer> answers = new HashMap<>();
    private long base;
    private boolean epochTooLow;
    private boolean established;
    private boolean abandoned;
    private @Nullable String waiting;

    EpochGate(Replica replica) {
        this.replica = replica;
        this.lineage = new LineageGate(replica);
    }

    LineageGate lineage() {
        return lineage;
    }

    synchronized void answer(long server, Answer answer) {
        answers.put(server, answer);
        notifyAll();
    }

    /** A voter had already promised this epoch or a later one, so its answer cannot count in this attempt. */
    synchronized void epochTooLow() {
        epochTooLow = true;
        notifyAll();
    }

    /** Waits until the epoch may be established, and returns whether that takes accepting a loss. */
    synchronized boolean decide(Position own) throws IOException, InterruptedException {
        QuorumPeer peer = replica.peer();
        base = own.zxid();
        long start = Clock.now();
        long deadline = start
                + Duration.ofMillis((long) peer.getInitLimit() * peer.getTickTime())
                        .toNanos();
        long lastCall = Math.min(start + LAST_CALL_NANOS, deadline);
        while (!abandoned) {
            boolean late = Clock.now() >= deadline;
            EpochRule rule = rule(own);
            Verdict verdict = rule.verdict();
            if (verdict instanceof Verdict.Outranked outranked) {
                throw new IOException("server " + outranked.server() + " has a more complete log, and must lead");
            }
            waiting = verdict instanceof Verdict.TooFewIntact lack ? explain(lack) : null;
            replica.setWaiting(waiting);
            boolean withLoss = verdict instanceof Verdict.Establish establish && establish.withLoss();
            if (epochTooLow && (withLoss || waiting != null)) {
                throw new IOException("a server that may be needed can only join a later epoch");
            }
            if (verdict instanceof Verdict.Establish
                    && (!withLoss || rule.absent().isEmpty() || Clock.now() >= lastCall)) {
                return withLoss;
            }
            if (late) {
                break;
            }
            wait(POLL_MILLIS);
        }
        throw new IOException("too few servers acknowledged the new epoch");
    }

    synchronized void establish() throws IOException {
        lineage.establish(base);
        established = true;
        notifyAll();
    }

    synchronized void abandon() {
        abandoned = true;
        lineage.close();
        notifyAll();
    }

    /** Waits a little for the epoch. A learner's thread calls this until it returns true. */
    @SuppressWarnings("WaitNotInLoop")
    synchronized boolean awaitEstablished() throws IOException, InterruptedException {
        if (!established && !abandoned) {
            wait(POLL_MILLIS);
        }
        if (abandoned) {
            throw new IOException("this server has stopped leading");
        }
        return established;
    }

    /** Why the ensemble waits, if it is for intact servers. */
    synchronized @Nullable String waiting() {
        return waiting;
    }

    private EpochRule rule(Position own) {
        QuorumPeer peer = replica.peer();
        QuorumVerifier current = peer.getQuorumVerifier();
        QuorumVerifier proposed = peer.getLastSeenQuorumVerifier();
        Quorum quorum = Quorums.of(current);
        if (proposed.getVersion() > current.getVersion() && !proposed.equals(current)) {
            // That reconfig may have committed, and writes after it may rest on the new voters' memory.
            quorum = quorum.and(Quorums.of(proposed));
        }
        Answer ownAnswer = new Answer(
                own, replica.recovery().standing(), replica.recovery().acceptsLoss());
        EpochRule rule = new EpochRule(
                peer.getMyId(), ownAnswer, quorum, Sizes.of(quorum.voters().size()));
        answers.forEach((server, answer) -> {
            // A future voter cannot be elected, so stepping down for it would never end. It counts as absent instead.
            if (current.getVotingMembers().containsKey(server)
                    || answer.position().compareTo(own) <= 0) {
                rule.answer(server, answer);
            }
        });
        return rule;
    }

    private static String explain(Verdict.TooFewIntact lack) {
        String recovering =
                "Waiting for intact servers. Recovering, and perhaps without writes that they acknowledged: "
                        + list(lack.recovering()) + ". ";
        String accept = "run `orca recover --accept-loss`.";
        if (lack.absent().size() < lack.needed()) {
            return recovering + "Too few intact servers are left: " + accept;
        }
        return recovering + "To go on, bring back " + lack.needed() + " of " + list(lack.absent()) + " intact, or "
                + accept;
    }

    private static String list(Set<Long> servers) {
        return (servers.size() == 1 ? "server " : "servers ")
                + servers.stream().map(String::valueOf).collect(Collectors.joining(", "));
    }
}
