package dev.orca.cad;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The leader's decisions for one epoch: what is committed, what is durable, who holds a lease, and who must be told.
 *
 * <p>Feed it events, call {@link #advance}, apply all up to {@link #committed()}, and only then act on its other
 * results. Send each learner the new proposals, then its {@link #statusFor status}.
 *
 * <p>The durable index needs a quorum's disks, so that no later leader lacks it, and every member's memory, so that no
 * read misses it. The write rules differ only in how far the commit index may run ahead of it.
 */
public final class Coordinator {
    /** Members lose nothing by hearing of a commit this much later, so it usually rides on the next proposal. */
    public static final long COMMIT_DELAY_NANOS = 2_000_000;

    private static final int OBSERVATIONS_PER_HEARTBEAT = 5;
    private static final int IDLE_AFTER_LEASES = 5;

    private final long self;
    private final Mode configured;
    private final LeaseTimes times;
    private final long heartbeatNanos;
    private final long leaseNanos;
    private final MemoryQuorum memoryQuorum;
    private final ActiveSet activeSet;
    private final Map<Long, LearnerView> learners = new HashMap<>();
    private final VoterViews voting = new VoterViews(learners);
    private final Questions ownQuestions = new Questions();

    /** The queues that are not empty. */
    private final Set<Questions> asking = new LinkedHashSet<>();

    private final Feeding feeding;
    private final long epochStart;

    private Quorum quorum;
    private WriteRule writes = WriteRule.DISK;
    private Progress own;
    private long quietUntil;
    private long pendingReconfig;

    /** Of the pending reconfig, unless it keeps the voters. */
    private @Nullable Quorum nextVoters;

    private boolean resigned;
    private boolean fast;

    /** A fast quorum has entries that too few of it vouch for, so their commit waits for the disks after all. */
    private boolean memoryFallsShort;

    private long clockSlip;
    private long observedAt;

    private boolean newlyProposed;
    /** From when on no write is expected. */
    private long idleAt;

    private long proposed;
    private long committed;
    private long durable;
    private long flushThrough;
    /** Zero once a quorum has it on disk. */
    private long neededOnDisk;

    private long lastStamp;
    /** The newest stamp that a quorum has echoed: no later leader had been established when it was sent. */
    private long confirmedStamp;
    /** Voters that were last asked at or before this stamp are asked again at once. */
    private long confirmAfter;

    private long leaseEnd;

    /**
     * @param epochStart the epoch's zxid zero; all history before it is on a quorum's disks
     * @param quietUntil until when leases from earlier leaders may run: nothing is committed or revealed before
     */
    public Coordinator(
            long self,
            Mode configured,
            LeaseTimes times,
            Quorum quorum,
            MemoryQuorum memoryQuorum,
            long epochStart,
            long quietUntil) {
        this.self = self;
        this.configured = configured;
        this.times = times;
        this.heartbeatNanos = times.heartbeat().toNanos();
        this.leaseNanos = times.lease().toNanos();
        this.activeSet = new ActiveSet(times);
        this.quorum = quorum;
        this.memoryQuorum = memoryQuorum;
        this.quietUntil = quietUntil;
        this.feeding = new Feeding(self, learners, this::progressOf, memoryQuorum, heartbeatNanos);
        this.epochStart = epochStart;
        this.proposed = epochStart;
        this.own = Progress.onDisk(epochStart);
    }

    /** Any rule may follow any other at once: the durable index goes on guarding what an earlier one committed. */
    public void useWriteRule(WriteRule rule) {
        writes = rule;
    }

    /** Brings the end of the quiet period forward, once the holders of earlier leases are known to have let go. */
    public void quietOnlyUntil(long time) {
        quietUntil = Math.min(quietUntil, time);
    }

    /**
     * The caller's times are by now this far ahead of its monotonic clock, as a {@link LeaseClock}'s are. That ends the
     * leader's own lease sooner, but must not shorten a wait for anyone else's: the wall clock may just have been set.
     */
    public void clockSlipped(long totalNanos) {
        if (totalNanos > clockSlip) {
            activeSet.postpone(totalNanos - clockSlip);
            clockSlip = totalNanos;
        }
    }

    /** A learner has finished its sync, and has all up to the zxid on disk. */
    public void joined(long server, long syncedThrough) {
        learners.put(server, new LearnerView(server, syncedThrough, times));
        voting.choose(quorum);
    }

    /** Forgets a learner's acknowledgements: it may have lost them, or be about to truncate them. */
    public void left(long server) {
        learners.remove(server);
        voting.choose(quorum);
    }

    public void proposed(long zxid) {
        proposed = zxid;
        newlyProposed = true;
    }

    /** A reconfig commits only once it is durable in both configurations, and no lease is extended meanwhile. */
    public void reconfigProposed(long zxid, Quorum next) {
        pendingReconfig = zxid;
        nextVoters = next.isSurelyLike(quorum) ? null : next;
        quorum = quorum.and(next);
        voting.choose(quorum);
        leaseEnd = 0;
        // An observer that it makes a voter would not flush by itself.
        needOnDisk(zxid);
        demand(zxid);
    }

    public void reconfigCommitted(Quorum next) {
        pendingReconfig = 0;
        quorum = next;
        voting.choose(quorum);
        nextVoters = null;
    }

    /** Gives up the leader's lease for good, and commits nothing further. */
    public void resign() {
        resigned = true;
        leaseEnd = 0;
    }

    /**
     * False once resigned. A leader that a reconfig has removed could otherwise start another that counts on its own
     * vote, and leave it to successors for whom it has none.
     */
    public boolean mayPropose() {
        return !resigned;
    }

    /** It may lag behind the proposals: the leader's log is only one of a quorum's. */
    public void ownProgress(Progress progress) {
        own = progress;
    }

    /** A client waits for this zxid to be durable. */
    public void demand(long zxid) {
        flushThrough = Math.max(flushThrough, Math.min(zxid, proposed));
    }

    /** Has the voters flush, in any mode, until a quorum has this zxid on disk. */
    public void needOnDisk(long zxid) {
        neededOnDisk = zxid;
    }

    public void report(long server, Report report, long now) {
        LearnerView learner = learners.get(server);
        if (learner == null) {
            return;
        }
        learner.progress = report.progress();
        learner.wantsLease = report.wantsLease();
        learner.demand = Math.max(learner.demand, report.demand());
        demand(report.demand());
        echoed(server, report.echo(), now);
        ask(server, report.question());
        boolean deserves = learner.punctuality.deservesLease();
        if (!report.wantsLease() || (quorum.voters().contains(server) && (deserves || activeSet.contains(server)))) {
            long needed = grantNanos(learner, now);
            if (leaseEnd != 0 && leaseEnd - now < needed) {
                // This report's own echo may let the grant be a heartbeat longer.
                confirm(now);
            }
            Grant grant = activeSet.report(server, report, durable, needed, deserves ? leaseEnd : now, now);
            if (grant.durationNanos() > 0) {
                learner.granted(grant, heartbeatNanos);
            }
        }
    }

    /**
     * Writes wait for a dead member's grant, so among writes it is short: half a lease is at least two heartbeats.
     * Without writes a whole lease costs nothing, outlasts more pauses, and needs no message of its own.
     */
    private long grantNanos(LearnerView learner, long now) {
        return now < idleAt ? leaseNanos / 2 + 2 * learner.roundTripNanos : leaseNanos;
    }

    /** An acknowledgement in ZooKeeper's own protocol, which is sent from disk. */
    public void acknowledged(long server, long zxid) {
        LearnerView learner = learners.get(server);
        if (learner != null && zxid > learner.progress.persisted()) {
            learner.progress = Progress.onDisk(zxid);
        }
    }

    public void echoed(long server, long stamp, long now) {
        LearnerView learner = learners.get(server);
        if (learner != null && stamp <= lastStamp) {
            learner.echoed(stamp, now);
        }
    }

    /** Takes a question from a learner, or from the leader's own gate. */
    public void ask(long server, Question question) {
        LearnerView learner = learners.get(server);
        Questions queue = server == self ? ownQuestions : learner == null ? null : learner.questions;
        if (queue == null || !queue.add(question, lastStamp, proposed)) {
            return;
        }
        asking.add(queue);
        if (question.barrier()) {
            confirmAfter = lastStamp;
            demand(proposed);
        }
    }

    /** A client of this learner waits for the newest commit. */
    public void urge(long server) {
        LearnerView learner = learners.get(server);
        if (learner != null) {
            learner.urgent = true;
        }
    }

    /** Draws the conclusions from all events so far. */
    public void advance(long now) {
        activeSet.expire(now);
        if (newlyProposed) {
            newlyProposed = false;
            idleAt = now + leaseNanos * IDLE_AFTER_LEASES;
        }
        if (now - observedAt >= heartbeatNanos / OBSERVATIONS_PER_HEARTBEAT) {
            observedAt = now;
            voting.observePunctuality(
                    quorum.highest(server -> progressOf(server).received()), now);
        }
        long dueOnDisk = fast || writes.acknowledgesEarly() ? flushThrough() : proposed;
        feeding.advance(new Feeding.Due(quorum, writes, proposed, dueOnDisk, pendingReconfig != 0), now);
        fast = writes == WriteRule.SAUCR
                && memoryQuorum.observe(quorum, 1 + voting.countPrompt(feeding, now, heartbeatNanos), now);
        if (resigned || now - clockSlip < quietUntil) {
            return;
        }
        confirm(now);
        advanceIndexes(now);
        if (!asking.isEmpty()) {
            asking.removeIf(questions -> answer(questions, now));
        }
    }

    private void confirm(long now) {
        long ownEcho = Math.max(now, lastStamp + 1);
        confirmedStamp = Math.max(confirmedStamp, quorum.highest(server -> server == self ? ownEcho : echoOf(server)));
        if (pendingReconfig == 0 && confirmedStamp > 0) {
            leaseEnd = confirmedStamp + leaseNanos;
        }
    }

    /** Returns whether none is left. */
    private boolean answer(Questions questions, long now) {
        boolean leased = now < leaseEnd;
        questions.answer(leased, confirmedStamp, durable);
        Questions.Waiting unanswered = questions.newestWaiting();
        if (unanswered != null && !leased) {
            confirmAfter = Math.max(confirmAfter, unanswered.afterStamp());
            demand(unanswered.zxid());
        }
        return unanswered == null;
    }

    private void advanceIndexes(long now) {
        long safe = persistedByQuorum();
        if (safe >= neededOnDisk) {
            neededOnDisk = 0;
        }
        if (writes == WriteRule.SAUCR) {
            long vouched = memoryQuorum.safeThrough(
                    quorum, server -> progressOf(server).vouched());
            memoryFallsShort = vouched
                    < memoryQuorum.safeThrough(
                            quorum,
                            server -> server == self
                                    ? proposed
                                    : progressOf(server).received());
            safe = Math.max(safe, vouched);
        }
        long revealable = Math.min(Math.min(safe, proposed), activeSet.receivedByAll());
        long inQuorumMemory = writes.acknowledgesEarly()
                ? quorum.highest(server -> progressOf(server).received())
                : 0;
        long early = switch (writes) {
            case DISK, SAUCR -> 0;
            case MEMORY -> inQuorumMemory;
            case LEADER -> now < leaseEnd ? Math.max(own.received(), inQuorumMemory) : inQuorumMemory;
        };
        early = Math.min(early, proposed);
        if (pendingReconfig != 0) {
            // What follows a reconfig is decided by the new configuration, perhaps under another leader.
            // A witness among the new voters lacks all below the floor, so their data voters must have that.
            boolean hasTrees = nextVoters == null || feeding.onDataDisks(nextVoters) >= pendingReconfig;
            revealable = Math.min(revealable, hasTrees ? pendingReconfig : pendingReconfig - 1);
            early = Math.min(early, pendingReconfig - 1);
        }
        committed = Math.max(committed, Math.max(revealable, early));
        durable = Math.max(durable, configured.weak() ? committed : revealable);
    }

    /**
     * The status to send to a learner now, if it needs one.
     *
     * @param afterProposals whether it has just been sent new proposals
     */
    public Optional<Status> statusFor(long server, boolean afterProposals, long now) {
        LearnerView learner = learners.get(server);
        if (learner == null) {
            return Optional.empty();
        }
        boolean voter = quorum.voters().contains(server);
        boolean flushes = voter && feeding.feeds(server);
        // Otherwise the report that follows the learner's flush says all that the leader needs.
        boolean diskToSpare =
                !quorum.isPlainMajority() || voting.size() > quorum.voters().size() / 2;
        boolean receiptCounts = fast || writes.acknowledgesEarly() || (learner.wantsLease && diskToSpare);
        boolean wantsReport = heartbeatDue(learner, voter, now)
                || (voter && ((afterProposals && receiptCounts) || learner.askedAt <= confirmAfter));
        if (!wantsReport && !afterProposals && !hasNews(learner, voter, flushes, now)) {
            return Optional.empty();
        }
        lastStamp = Math.max(now, lastStamp + 1);
        Status status = new Status(
                lastStamp,
                committed,
                durable,
                flushes ? flushThrough() : 0,
                learner.questions.answered(),
                learner.grant,
                writes,
                fast,
                wantsReport);
        learner.sending(status);
        return Optional.of(status);
    }

    /** No lease and no commit rests on an observer, so it gets none. */
    private boolean heartbeatDue(LearnerView learner, boolean voter, long now) {
        boolean needed = (voter || learner.witness)
                && (!configured.equals(Mode.STOCK)
                        || feeding.hasWitnesses()
                        || activeSet.size() > 1
                        || voting.anyWantsLease());
        // A little early, so that a timer of the same period never skips a beat.
        return learner.askedAt == 0 || (needed && now - learner.askedAt >= heartbeatNanos - heartbeatNanos / 10);
    }

    private boolean hasNews(LearnerView learner, boolean voter, boolean flushes, long now) {
        Status sent = learner.sent;
        boolean durableAwaited = sent.durable() < learner.demand || (!voter && now - sent.stamp() >= heartbeatNanos);
        boolean commitAwaited = !voter
                || !learner.wantsLease
                || sent.committed() < learner.demand
                || now - sent.stamp() >= COMMIT_DELAY_NANOS;
        return learner.urgent
                || sent.writes() != writes
                || sent.fast() != fast
                || sent.answered() < learner.questions.answered()
                || (sent.committed() < committed && commitAwaited && !learner.witness)
                || (sent.durable() < durable && durableAwaited)
                || (flushes && flushThrough() > Math.max(sent.flushThrough(), learner.progress.persisted()));
    }

    /** Whether some voter has yet to hear of a commit, so that {@link #statusFor} must be asked again soon. */
    public boolean owesCommit() {
        return voting.anyLacksCommit(committed);
    }

    /** Whether a client of this learner waits for a status that is yet to come. */
    public boolean owesAnswer(long server) {
        LearnerView learner = learners.get(server);
        return learner != null && learner.isWaiting();
    }

    public Quorum quorum() {
        return quorum;
    }

    public long committed() {
        return committed;
    }

    public long durable() {
        return durable;
    }

    public long persistedByQuorum() {
        return quorum.highest(server -> progressOf(server).persisted());
    }

    /** The zxid that voters must flush without waiting for the background flush; zero for none. */
    public long flushThrough() {
        long needed = Math.max(neededOnDisk, feeding.flushThrough());
        if (fast) {
            // A voter whose disk hangs answers promptly, but cannot set its marker. The others must not wait for it.
            return memoryFallsShort && proposed > durable ? proposed : needed;
        }
        return Math.max(needed, writes.acknowledgesEarly() && flushThrough > durable ? flushThrough : 0);
    }

    /** The highest durable zxid that a quorum of data voters is seen to have on disk; zero without such a quorum. */
    public long floor() {
        return Math.min(feeding.onDataDisks(quorum), Math.max(durable, epochStart));
    }

    public Feeding feeding() {
        return feeding;
    }

    /** When the leader's own lease ends. */
    public long leaseEnd() {
        return leaseEnd;
    }

    /** The newest of the leader's own questions that is answered. */
    public long answered() {
        return ownQuestions.answered();
    }

    public WriteRule writes() {
        return writes;
    }

    public boolean fast() {
        return fast;
    }

    /** Whether commits really rest on memory: in fast mode, with enough voters that vouch. */
    public boolean commitsFromMemory() {
        return fast && !memoryFallsShort;
    }

    public int activeSetSize() {
        return activeSet.size();
    }

    private long echoOf(long server) {
        LearnerView learner = learners.get(server);
        return learner == null ? 0 : learner.echo;
    }

    private Progress progressOf(long server) {
        if (server == self) {
            return own;
        }
        LearnerView learner = learners.get(server);
        return learner == null ? Progress.NONE : learner.progress;
    }
}
