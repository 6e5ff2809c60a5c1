package dev.orca.server.repair;

import dev.orca.core.Zxids;
import dev.orca.server.storage.Discard;
import dev.orca.server.storage.Storage;
import dev.orca.server.storage.folder.Refusals;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Stands between a server and the election. A server that is not whole <em>abstains</em>: it shows the zxid -1, with
 * which ZooKeeper's election neither votes nor is counted, and only finds a leader that others have elected.
 *
 * <p>Whether it abstains is fixed for a round of the election, since the election reads its own zxid only once. When the
 * answer changes, the round is interrupted and a new one begins.
 */
public final class ElectionGate {
    private static final Logger LOG = LoggerFactory.getLogger(ElectionGate.class);
    private static final Duration CONNECT_GRACE = Duration.ofSeconds(1);
    private static final Duration RETRY_UNCHANGED = Duration.ofSeconds(10);
    private static final Duration RETRY = Duration.ofMillis(500);
    private static final Duration QUIET_WAIT = Duration.ofSeconds(3);

    private final Storage storage;
    private final Member member;
    private final Wire wire;
    private final Repair repair;
    private final LongSupplier fetchedBytes;
    private final EmptyStart emptyStart;
    private final Refusals refusals;

    /** Held during a repair, so that no round ends in the middle of one. Taken before this object's lock. */
    private final Object repairLock = new Object();

    // Guarded by repairLock.
    private Map<Long, Message.Status> lastSurvey = Map.of();
    private Set<Long> asked = Set.of();
    private long lastSurveyNanos;
    private long lastAttemptNanos;
    private long lastRepeatNanos = System.nanoTime();
    private @Nullable String lastLogged;

    // Written under this object's lock.
    private volatile @Nullable Thread electing;
    private volatile boolean abstaining = true;
    private volatile boolean outdated;
    private volatile long firstRoundNanos;
    private volatile long roundNanos;

    // Written by the peer's thread.
    private volatile boolean consentUsed;
    private volatile boolean discarded;

    ElectionGate(Storage storage, Member member, Wire wire, Repair repair, LongSupplier fetchedBytes) {
        this.storage = storage;
        this.member = member;
        this.wire = wire;
        this.repair = repair;
        this.fetchedBytes = fetchedBytes;
        this.emptyStart = new EmptyStart(
                member::otherVoters, wire::connected, storage.founding()::begun, member.foundsByMajority());
        this.refusals = storage.refusals();
        if (storage.founding().begunAsNewcomer()) {
            emptyStart.becomeNewcomer();
        }
    }

    /** True if the server must show -1 as its last zxid, in the election and to a leader. */
    public boolean abstains() {
        return electing != null ? abstaining : storage.fenced().isPresent() || (abstaining && isEmptyVoter());
    }

    /** Called by the peer's thread before a round. A fenced server first tries a repair, which is cheaper than a resync. */
    public void prepareRound() throws IOException, InterruptedException {
        storage.applyDistrust();
        if (mustDiscard()) {
            boolean othersLead = refusals.fenced();
            Discard.history(storage);
            if (othersLead) {
                member.withdrawConsent();
            }
        }
        if (storage.fenced().isPresent()) {
            member.otherServers().forEach(wire::connect);
            long deadline = System.nanoTime() + CONNECT_GRACE.toNanos();
            while (!member.otherVoters().stream().allMatch(wire::connected) && System.nanoTime() - deadline < 0) {
                Thread.sleep(10);
            }
            synchronized (repairLock) {
                tryRepair(true);
            }
        }
        consentUsed = isEmptyVoter() && member.acceptsLoss();
        discarded = consentUsed && member.discards();
        if (consentUsed) {
            member.oweSessionExpiry(emptyStart.highestEpoch());
        }
    }

    /** A plain consent is not enough against a would-be leader: it may have been given for a power loss. */
    private boolean mustDiscard() {
        return !storage.empty() && (refusals.fenced() ? member.acceptsLoss() : member.discards());
    }

    /** Called by the peer's thread as a round begins. */
    public synchronized void beginRound() {
        roundNanos = System.nanoTime();
        firstRoundNanos = firstRoundNanos == 0 ? roundNanos : firstRoundNanos;
        abstaining = mustAbstain();
        outdated = false;
        electing = Thread.currentThread();
    }

    /**
     * Called by the peer's thread when a round has found a leader. A connection that came up late, as one with TLS may,
     * gets its chance before the server falls back on a resync.
     */
    public void beforeResync() throws InterruptedException {
        synchronized (repairLock) {
            if (storage.fenced().isPresent() && !asked.containsAll(connectedServers())) {
                tryRepair(true);
                reviewRound();
            }
        }
    }

    private Set<Long> connectedServers() {
        return member.otherServers().stream().filter(wire::connected).collect(Collectors.toSet());
    }

    /** Called by the peer's thread after a round, however it ended. Returns false if its outcome is void. */
    public boolean endRound() {
        synchronized (repairLock) {
            synchronized (this) {
                electing = null;
                if (outdated) {
                    Thread.interrupted();
                }
                return !outdated;
            }
        }
    }

    /** Called by the peer's thread when a round has given it a role. */
    public void beforeRole() throws IOException {
        if (!abstaining && isEmptyVoter()) {
            boolean newcomer = emptyStart.isNewcomer();
            storage.founding().begin(newcomer);
            if (newcomer) {
                // Once the seed has taken an epoch, its votes no longer show that its data is a standalone server's.
                emptyStart.becomeNewcomer();
            }
        }
        if (consentUsed) {
            // The round may have begun before any vote had shown how new the others' rosters can be.
            member.oweSessionExpiry(emptyStart.highestEpoch());
        }
    }

    /** Sees each vote before the election does. Returns false if the election must not see it. */
    public synchronized boolean admitVote(long server, boolean looking, long zxid, long epoch) {
        boolean voter = member.otherVoters().contains(server);
        boolean showsData = voter && emptyStart.note(server, looking, zxid, epoch);
        if (voter && !showsData) {
            refusals.reconsider();
        }
        reviewRound();
        return !(showsData && outdated && !abstaining && isEmptyVoter());
    }

    /** False if this server must not vote for the candidate of a vote, nor follow it. */
    public boolean mayBack(long candidate, boolean looking, long zxid, long epoch) {
        if (looking && zxid == Zxids.NONE) {
            return true;
        }
        // Servers that only follow must not elect each other before the one with the data is heard.
        boolean emptyCandidate = looking && zxid == 0 && epoch == 0;
        return !refusals.shuns(candidate)
                && !(emptyCandidate && isEmptyVoter() && (discarded || emptyStart.isNewcomer()));
    }

    /** Called now and then by a thread that may wait, since ZooKeeper's servers never answer. */
    void askIfNew() throws IOException, InterruptedException {
        if (electing != null
                && abstaining
                && isEmptyVoter()
                && !emptyStart.votersWithData().isEmpty()) {
            emptyStart.noteStatuses(member.id(), repair.survey(member.otherVoters()));
        }
    }

    /** Called often, by one background thread. */
    void tick() throws InterruptedException {
        if (electing == null) {
            return;
        }
        synchronized (repairLock) {
            if (electing != null && storage.fenced().isPresent()) {
                tryRepair(false);
            }
            reviewRound();
            logWaiting();
            repeatVoteIfDue();
        }
    }

    /** Servers that elect a leader tell only those who ask, and ZooKeeper asks ever more rarely. */
    private void repeatVoteIfDue() {
        if (electing != null && abstaining && System.nanoTime() - lastRepeatNanos > RETRY.toNanos()) {
            lastRepeatNanos = System.nanoTime();
            wire.repeatVote();
        }
    }

    private synchronized void reviewRound() {
        Thread thread = electing;
        if (thread == null || outdated) {
            return;
        }
        boolean newConsent = abstaining && isEmptyVoter() && !consentUsed && member.acceptsLoss();
        if (newConsent || treeIsDamaged() || mustDiscard() || abstaining != mustAbstain()) {
            outdated = true;
            thread.interrupt();
        }
    }

    /** A server in read-only mode can meet the damage during a round. */
    public boolean treeIsDamaged() {
        return storage.tree().live().damage().isPresent();
    }

    private boolean mustAbstain() {
        if (storage.fenced().isPresent() || refusals.fenced()) {
            return true;
        }
        if (discarded && isEmptyVoter()) {
            return emptyStart.votersWithData().isEmpty();
        }
        return isEmptyVoter()
                && !storage.founding().toldToInitialize()
                && !consentUsed
                && !emptyStart.mayVote(Duration.ofNanos(System.nanoTime() - firstRoundNanos));
    }

    private boolean isEmptyVoter() {
        return storage.empty() && member.isVoter();
    }

    private void tryRepair(boolean first) throws InterruptedException {
        long start = System.nanoTime();
        if (!first && start - lastSurveyNanos < RETRY.toNanos()) {
            return;
        }
        long fetchedBefore = fetchedBytes.getAsLong();
        try {
            asked = connectedServers();
            Map<Long, Message.Status> survey = repair.survey(asked);
            lastSurveyNanos = System.nanoTime();
            boolean consent = member.acceptsLoss();
            boolean stale = start - lastAttemptNanos > RETRY_UNCHANGED.toNanos();
            if (first || consent || stale || !survey.equals(lastSurvey)) {
                lastSurvey = survey;
                lastAttemptNanos = start;
                member.otherServers().forEach(wire::connect);
                repair.attempt(survey);
            }
            // Servers that start together get the time to offer what they have, and a leader to be found.
            boolean waited = !first && start - roundNanos > QUIET_WAIT.toNanos();
            boolean leaderless = survey.values().stream().allMatch(Message.Status::looking);
            if (consent && waited && leaderless && storage.fenced().isPresent()) {
                member.oweSessionExpiry(Math.max(storage.acceptedEpoch(), emptyStart.highestEpoch()));
                repair.acceptLoss(survey.keySet());
            }
        } catch (IOException e) {
            LOG.warn("A repair failed and will be tried again: {}", e.toString());
        }
        if (storage.fenced().isEmpty()) {
            LOG.info(
                    "This server is whole again after fetching {} bytes; that and loading took {} ms",
                    fetchedBytes.getAsLong() - fetchedBefore,
                    TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start));
        }
    }

    private void logWaiting() {
        String reason = System.nanoTime() - roundNanos > QUIET_WAIT.toNanos()
                ? waiting().orElse(null)
                : null;
        if (reason != null && !reason.equals(lastLogged)) {
            LOG.error("Waiting: {}", reason);
        }
        lastLogged = reason;
    }

    /** Why the server abstains, and the ways out. */
    public Optional<String> waiting() {
        Optional<String> refusal = refusals.reason();
        if (refusal.isPresent()) {
            return Optional.of(
                    refusals.fenced()
                            ? "this server is fenced: " + refusal.get() + ". " + Refusals.WAYS_OUT
                            : "this server will not follow another, as " + refusal.get() + ". Start the other voters,"
                                    + " or run `orca recover --discard` on the servers whose data is the wrong one");
        }
        Optional<String> damage = storage.fenced();
        if (damage.isPresent()) {
            return Optional.of("this server is fenced: " + damage.get() + ". Start a server that has a good copy, or"
                    + " enough whole servers to elect a leader. If none is left, `orca recover --accept-loss` on this"
                    + " server drops all from the damage on and lets it vote");
        }
        if (!abstains()) {
            return Optional.empty();
        }
        Set<Long> withData = emptyStart.votersWithData();
        if (withData.isEmpty()) {
            return whyNoFounding();
        }
        return Optional.of("this server is empty while servers " + withData + " have data, so it may have lost writes"
                + " and does not vote. Start enough servers with data to elect a leader. If it is new, put a file"
                + " named initialize in its dataDir; if the others are gone, run `orca recover --accept-loss` on it");
    }

    private Optional<String> whyNoFounding() {
        if (discarded) {
            return Optional.of("this server is empty after `orca recover --discard`, and waits for a server with data");
        }
        if (!emptyStart.autoCreate()) {
            return Optional.of("this server is empty, zookeeper.db.autocreate is false, and there is no leader"
                    + " and no file named initialize in its dataDir");
        }
        Set<Long> unheard = emptyStart.unheard();
        boolean waited = firstRoundNanos != 0 && System.nanoTime() - firstRoundNanos > QUIET_WAIT.toNanos();
        if (member.foundsByMajority() || unheard.isEmpty() || !waited) {
            return Optional.empty();
        }
        return Optional.of("this server is empty, and servers " + unheard + " have not said whether they have data."
                + " Start them; or, to begin a new ensemble without them, put a file named initialize in the dataDir of"
                + " each server that is up");
    }
}
