package dev.orca.server.repair;

import dev.orca.core.repair.Consent;
import dev.orca.core.repair.ElectionRules;
import dev.orca.core.repair.ElectionRules.FirstVote;
import dev.orca.core.repair.LaterLeader;
import dev.orca.core.repair.Message;
import dev.orca.core.repair.RepairPace;
import dev.orca.core.repair.Situation;
import dev.orca.core.repair.Voters;
import dev.orca.server.storage.Discard;
import dev.orca.server.storage.Storage;
import dev.orca.server.storage.folder.Refusals;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Stands between a server and the election. It gathers the facts for the {@link ElectionRules}, interrupts a round that
 * they declare void, and repairs a fenced server meanwhile.
 */
public final class ElectionGate {
    private static final Logger LOG = LoggerFactory.getLogger(ElectionGate.class);
    private static final Duration CONNECT_GRACE = Duration.ofSeconds(1);

    private final Storage storage;
    private final Member member;
    private final Wire wire;
    private final Repair repair;
    private final LongSupplier fetchedBytes;
    private final Refusals refusals;

    /** Guarded by its own monitor, which is taken last and never held across a call that may wait. */
    private final ElectionRules rules;

    /** Held during a repair, so that no round ends in the middle of one. Taken before this object's lock. */
    private final Object repairLock = new Object();

    // Guarded by repairLock.
    private final RepairPace pace = new RepairPace();
    private @Nullable String lastLogged;

    // Written under this object's lock.
    private volatile @Nullable Thread electing;
    private final LaterLeader laterLeader = new LaterLeader();

    ElectionGate(Storage storage, Member member, Wire wire, Repair repair, LongSupplier fetchedBytes) {
        this.storage = storage;
        this.member = member;
        this.wire = wire;
        this.repair = repair;
        this.fetchedBytes = fetchedBytes;
        this.refusals = storage.refusals();
        this.rules = new ElectionRules(
                member.foundsByMajority(),
                Boolean.parseBoolean(System.getProperty("zookeeper.db.autocreate", "true")),
                storage.founding().begunAsNewcomer(),
                System.nanoTime());
    }

    /** True if the server must show -1 as its last zxid, in the election and to a leader. */
    public boolean abstains() {
        boolean damaged = storage.fenced().isPresent();
        boolean emptyVoter = isEmptyVoter();
        return decide(() -> rules.abstains(damaged, emptyVoter));
    }

    /** Called by the peer's thread before a round. A fenced server first tries a repair, which is cheaper than a resync. */
    public void prepareRound() throws IOException, InterruptedException {
        storage.applyDistrust();
        if (mustDiscard(consent())) {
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
        boolean emptyVoter = isEmptyVoter();
        Consent consent = consent();
        tell(() -> rules.prepareRound(emptyVoter, consent));
        noteExpiryOwed();
    }

    /** Called by the peer's thread as a round begins. */
    public synchronized void beginRound() {
        Situation situation = situation();
        tell(() -> rules.beginRound(situation, System.nanoTime()));
        electing = Thread.currentThread();
    }

    /**
     * Called by the peer's thread when a round has found a leader. A connection that came up late, as one with TLS may,
     * gets its chance before the server falls back on a resync.
     */
    public void beforeResync() throws InterruptedException {
        synchronized (repairLock) {
            if (storage.fenced().isPresent() && !pace.hasAsked(connected(member.otherServers()))) {
                tryRepair(true);
                reviewRound();
            }
        }
    }

    /** Called by the peer's thread after a round, however it ended. Returns false if its outcome is void. */
    public boolean endRound() {
        synchronized (repairLock) {
            synchronized (this) {
                electing = null;
                boolean stands = decide(rules::endRound);
                if (!stands) {
                    Thread.interrupted();
                } else {
                    laterLeader.forget();
                }
                return stands;
            }
        }
    }

    /** Called by the peer's thread when a round has given it a role. */
    public void beforeRole() throws IOException {
        Situation situation = situation();
        FirstVote vote = decide(() -> rules.takeRole(situation));
        if (vote != FirstVote.NONE) {
            storage.founding().begin(vote == FirstVote.NEWCOMER);
        }
        noteExpiryOwed();
    }

    private void noteExpiryOwed() throws IOException {
        OptionalLong epoch = decide(rules::expiryOwedAbove);
        if (epoch.isPresent()) {
            member.oweSessionExpiry(epoch.getAsLong());
        }
    }

    /** Sees each vote before the election does. Returns false if the election must not see it. */
    public synchronized boolean admitVote(long server, boolean looking, long zxid, long epoch) {
        boolean voter = member.otherVoters().contains(server);
        boolean showsData = voter && decide(() -> rules.noteVote(server, looking, zxid, epoch));
        if (voter && !showsData) {
            refusals.reconsider();
        }
        reviewRound();
        boolean emptyVoter = isEmptyVoter();
        return decide(() -> rules.admitsVote(showsData, emptyVoter));
    }

    /** See {@link LaterLeader#note}. */
    public synchronized void noteLaterLeader(long voter, OptionalLong leader, Predicate<Set<Long>> isQuorum) {
        if (electing != null) {
            laterLeader.note(voter, leader, isQuorum, System.nanoTime());
        }
    }

    /** Called by the peer's thread before a round. Returns whom to follow instead, if the last one missed a leader. */
    public synchronized OptionalLong takeMissedLeader() {
        OptionalLong missed = laterLeader.missed(System.nanoTime());
        laterLeader.forget();
        return missed;
    }

    /** False if this server must not vote for the candidate of a vote, nor follow it. */
    public boolean mayBack(long candidate, boolean looking, long zxid, long epoch) {
        Situation situation = situation();
        boolean shunned = refusals.shuns(candidate);
        return decide(() -> rules.mayBack(situation, shunned, looking, zxid, epoch));
    }

    /** Called now and then by a thread that may wait, since ZooKeeper's servers never answer. */
    void askIfNew() throws IOException, InterruptedException {
        Situation situation = situation();
        if (decide(() -> rules.wantsStatuses(situation))) {
            Map<Long, Message.Status> statuses = repair.survey(member.otherVoters());
            Voters voters = voters();
            long self = member.id();
            tell(() -> rules.noteStatuses(self, voters, statuses));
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
            if (decide(() -> rules.repeatsVote(System.nanoTime()))) {
                wire.repeatVote();
            }
        }
    }

    private synchronized void reviewRound() {
        Thread thread = electing;
        if (thread == null || !decide(rules::roundStands)) {
            return;
        }
        Situation situation = situation();
        Consent consent = consent();
        boolean mustEnd = storage.doubt().isPresent()
                || mustDiscard(consent)
                || laterLeader.missed(System.nanoTime()).isPresent();
        if (decide(() -> rules.reviewRound(situation, consent, mustEnd, System.nanoTime()))) {
            thread.interrupt();
        }
    }

    /** A server in read-only mode can meet the damage during a round. */
    public boolean treeIsDamaged() {
        return storage.tree().live().damage().isPresent();
    }

    private void tryRepair(boolean urgent) throws InterruptedException {
        long start = System.nanoTime();
        Set<Long> connected = connected(member.otherServers());
        if (!pace.beginSurvey(connected, urgent, start)) {
            return;
        }
        long fetchedBefore = fetchedBytes.getAsLong();
        try {
            Map<Long, Message.Status> survey = repair.survey(connected);
            Consent consent = consent();
            if (pace.endSurvey(survey, consent, System.nanoTime())) {
                member.otherServers().forEach(wire::connect);
                // A witness is refilled by a leader. Any other cure would bring it a tree, or the whole history.
                if (!member.isWitness()) {
                    repair.attempt(survey);
                }
            }
            if (storage.fenced().isPresent() && pace.givesUp(consent, decide(() -> rules.hasWaited(start)))) {
                member.oweSessionExpiry(Math.max(storage.acceptedEpoch(), decide(rules::highestEpoch)));
                repair.acceptLoss(member.isWitness() ? Set.of() : survey.keySet());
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
        String reason =
                decide(() -> rules.hasWaited(System.nanoTime())) ? waiting().orElse(null) : null;
        if (reason != null && !reason.equals(lastLogged)) {
            LOG.error("Waiting: {}", reason);
        }
        lastLogged = reason;
    }

    /** Why the server abstains, and the ways out. */
    public Optional<String> waiting() {
        Situation situation = situation();
        return decide(() -> rules.waiting(situation, System.nanoTime()));
    }

    /** Reads no file unless the server is empty. */
    private Situation situation() {
        return new Situation(
                storage.fenced().orElse(null),
                refusals.reason().orElse(null),
                refusals.fenced(),
                isEmptyVoter() ? voters() : null);
    }

    private Voters voters() {
        Set<Long> others = member.otherVoters();
        return new Voters(
                others,
                connected(others),
                storage.founding().begun(),
                storage.founding().toldToInitialize());
    }

    private Set<Long> connected(Set<Long> servers) {
        return servers.stream().filter(wire::connected).collect(Collectors.toSet());
    }

    private boolean isEmptyVoter() {
        return storage.empty() && member.isVoter();
    }

    private Consent consent() {
        if (!member.acceptsLoss()) {
            return Consent.NONE;
        }
        return member.discards() ? Consent.DISCARD : Consent.ACCEPT_LOSS;
    }

    private boolean mustDiscard(Consent consent) {
        return !storage.empty() && consent.discardsData(refusals.fenced());
    }

    private <T> T decide(Supplier<T> question) {
        synchronized (rules) {
            return question.get();
        }
    }

    private void tell(Runnable event) {
        synchronized (rules) {
            event.run();
        }
    }
}
