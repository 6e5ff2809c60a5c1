package dev.orca.core.repair;

import dev.orca.core.Zxids;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/**
 * When a server votes, and for whom. One that is not whole <em>abstains</em>: it shows the zxid -1, with which
 * ZooKeeper's election neither votes nor is counted, and only finds a leader that others have elected.
 *
 * <p>Whether it abstains is fixed for a round of the election, since the election reads its own zxid only once. When the
 * answer changes, the round is void, and a new one must begin.
 */
public final class ElectionRules {
    /** Servers that start together get the time to offer what they have, and a leader to be found. */
    private static final Duration QUIET_WAIT = Duration.ofSeconds(3);

    private static final Duration REPEAT_VOTE = Duration.ofMillis(500);

    /** What a server must note on disk before it takes a role. */
    public enum FirstVote {
        /** It has data, or has abstained. */
        NONE,
        FOUNDER,
        NEWCOMER
    }

    private final EmptyStart emptyStart;
    private boolean electing;
    private boolean abstaining = true;
    private boolean voided;
    private boolean hasHadRound;
    private long firstRoundNanos;
    private long roundNanos;
    private long lastRepeatNanos;
    private boolean consentUsed;
    private boolean discarded;

    /**
     * Starts before the first round.
     *
     * @param foundsByMajority as in ZooKeeper, a majority of empty servers may start a new ensemble without the rest
     * @param autoCreate {@code zookeeper.db.autocreate}
     * @param newcomer an earlier run noted {@link FirstVote#NEWCOMER}, and joined no epoch
     */
    public ElectionRules(boolean foundsByMajority, boolean autoCreate, boolean newcomer, long nowNanos) {
        emptyStart = new EmptyStart(foundsByMajority, autoCreate);
        lastRepeatNanos = nowNanos;
        if (newcomer) {
            emptyStart.becomeNewcomer();
        }
    }

    /** True if the server must show -1 as its last zxid, in the election and to a leader. */
    public boolean abstains(boolean damaged, boolean emptyVoter) {
        return electing ? abstaining : damaged || (abstaining && emptyVoter);
    }

    /** Comes before each round, and after any discard or repair. */
    public void prepareRound(boolean emptyVoter, Consent consent) {
        consentUsed = emptyVoter && consent.acceptsLoss();
        discarded = consentUsed && consent == Consent.DISCARD;
    }

    /**
     * If the server votes by an operator's consent, the epoch above which every session must expire. Ask before a round,
     * and again before a role: the round may have begun before any vote had shown how new the others' rosters can be.
     */
    public OptionalLong expiryOwedAbove() {
        return consentUsed ? OptionalLong.of(highestEpoch()) : OptionalLong.empty();
    }

    /** The highest epoch in any vote so far. */
    public long highestEpoch() {
        return emptyStart.highestEpoch();
    }

    public void beginRound(Situation situation, long nowNanos) {
        roundNanos = nowNanos;
        firstRoundNanos = hasHadRound ? firstRoundNanos : nowNanos;
        hasHadRound = true;
        abstaining = mustAbstain(situation, nowNanos);
        voided = false;
        electing = true;
    }

    /** True while a round runs whose outcome would count. */
    public boolean roundStands() {
        return electing && !voided;
    }

    /**
     * Returns true, once, if the round has become void and must be interrupted.
     *
     * @param mustEnd the tree is damaged in memory, the data is to be discarded, or the round misses a leader
     */
    public boolean reviewRound(Situation situation, Consent consent, boolean mustEnd, long nowNanos) {
        if (!roundStands()) {
            return false;
        }
        boolean newConsent = abstaining && situation.emptyVoter() && !consentUsed && consent.acceptsLoss();
        voided = newConsent || mustEnd || abstaining != mustAbstain(situation, nowNanos);
        return voided;
    }

    /** Returns false if the round's outcome is void. */
    public boolean endRound() {
        electing = false;
        return !voided;
    }

    private boolean mustAbstain(Situation situation, long nowNanos) {
        if (situation.damage() != null || situation.outvoted()) {
            return true;
        }
        Voters voters = situation.emptyAmong();
        if (voters == null) {
            return false;
        }
        if (discarded) {
            return emptyStart.withData(voters).isEmpty();
        }
        return !voters.toldToInitialize()
                && !consentUsed
                && !emptyStart.mayVote(voters, Duration.ofNanos(nowNanos - firstRoundNanos));
    }

    /** A round has given the server a role. */
    public FirstVote takeRole(Situation situation) {
        Voters voters = situation.emptyAmong();
        if (abstaining || voters == null) {
            return FirstVote.NONE;
        }
        if (!emptyStart.isNewcomer(voters)) {
            return FirstVote.FOUNDER;
        }
        // Once the seed has taken an epoch, its votes no longer show that its data is a standalone server's.
        emptyStart.becomeNewcomer();
        return FirstVote.NEWCOMER;
    }

    /** Takes another voter's vote, and returns whether it shows data. The round must then be reviewed. */
    public boolean noteVote(long voter, boolean looking, long zxid, long epoch) {
        return emptyStart.note(voter, looking, zxid, WitnessVote.trueEpoch(epoch));
    }

    /** False if the election must not see a vote: the void round would answer it with an empty server's own. */
    public boolean admitsVote(boolean showsData, boolean emptyVoter) {
        return !(showsData && voided && !abstaining && emptyVoter);
    }

    /**
     * False if the server must not vote for the candidate of a vote, nor follow it.
     *
     * @param shunned the server has lately refused that candidate as its leader
     */
    public boolean mayBack(Situation situation, boolean shunned, boolean looking, long zxid, long epoch) {
        if (looking && zxid == Zxids.NONE) {
            return true;
        }
        // Servers that only follow must not elect each other before the one with the data is heard.
        Voters voters = situation.emptyAmong();
        boolean emptyCandidate = looking && zxid == 0 && epoch == 0;
        return !shunned
                && !(looking && WitnessVote.isOwn(epoch))
                && !(emptyCandidate && voters != null && (discarded || emptyStart.isNewcomer(voters)));
    }

    /** True if the other voters' statuses could show that this server is new to their data. */
    public boolean wantsStatuses(Situation situation) {
        Voters voters = situation.emptyAmong();
        return electing
                && abstaining
                && voters != null
                && !emptyStart.withData(voters).isEmpty();
    }

    public void noteStatuses(long self, Voters voters, Map<Long, Message.Status> statuses) {
        emptyStart.noteStatuses(self, voters, statuses);
    }

    /** Servers that elect a leader tell only those who ask, and ZooKeeper asks ever more rarely. */
    public boolean repeatsVote(long nowNanos) {
        boolean due = electing && abstaining && nowNanos - lastRepeatNanos > REPEAT_VOTE.toNanos();
        lastRepeatNanos = due ? nowNanos : lastRepeatNanos;
        return due;
    }

    /** True once the latest round has gone on for longer than a healthy one does. */
    public boolean hasWaited(long nowNanos) {
        return nowNanos - roundNanos > QUIET_WAIT.toNanos();
    }

    /** Why the server abstains, and the ways out. */
    public Optional<String> waiting(Situation situation, long nowNanos) {
        if (situation.refusal() != null) {
            return Optional.of(WaitReasons.refused(situation.refusal(), situation.outvoted()));
        }
        if (situation.damage() != null) {
            return Optional.of(WaitReasons.damaged(situation.damage()));
        }
        Voters voters = situation.emptyAmong();
        return voters != null && abstaining ? whyEmptyWaits(voters, nowNanos) : Optional.empty();
    }

    private Optional<String> whyEmptyWaits(Voters voters, long nowNanos) {
        Set<Long> withData = emptyStart.withData(voters);
        if (!withData.isEmpty()) {
            return Optional.of(WaitReasons.othersHaveData(withData));
        }
        if (discarded) {
            return Optional.of(WaitReasons.DISCARDED);
        }
        if (!emptyStart.autoCreate()) {
            return Optional.of(WaitReasons.NO_AUTO_CREATE);
        }
        Set<Long> unheard = emptyStart.unheard(voters);
        boolean waited = hasHadRound && nowNanos - firstRoundNanos > QUIET_WAIT.toNanos();
        return emptyStart.byMajority() || unheard.isEmpty() || !waited
                ? Optional.empty()
                : Optional.of(WaitReasons.unheard(unheard));
    }
}
