package dev.orca.core.lead;

import dev.orca.cad.Lineage;
import dev.orca.cad.Quorum;
import dev.orca.core.Configuration;
import dev.orca.core.Configurations;
import dev.orca.core.Host;
import dev.orca.core.Settings;
import dev.orca.core.StepDown;
import dev.orca.core.Store;
import dev.orca.core.Zxids;
import dev.orca.core.wire.Farewell;
import dev.orca.core.wire.Hello;
import dev.orca.saucr.EpochRule;
import dev.orca.saucr.EpochRule.Answer;
import dev.orca.saucr.EpochRule.Position;
import dev.orca.saucr.EpochRule.Verdict;
import dev.orca.saucr.Sizes;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.ObjLongConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A would-be leader's way to an epoch that a quorum has promised and synced with. */
final class Candidacy {
    static final long POLL_NANOS = Duration.ofMillis(200).toNanos();

    /** Before it accepts a loss, the leader gives absent servers this long to bring a more complete log. */
    private static final long LAST_CALL_NANOS = Duration.ofSeconds(3).toNanos();

    private static final long APPOINTED_PATIENCE_NANOS = Duration.ofSeconds(1).toNanos();

    /** Each moves only to the next. */
    private sealed interface Phase {}

    /** Waits for this server's own disk. While that hangs, its followers would elect nobody else. */
    private sealed interface Storing extends Phase {
        long deadline();
    }

    /** Hears which epochs a quorum has accepted. */
    private record Gathering(long deadline, Set<Long> voters) implements Phase {}

    private record StoringPromise(long deadline) implements Storing {}

    /** Collects promises until the {@link EpochRule} lets it lead. */
    private record Promising(long lastCall, long deadline) implements Phase {}

    private record StoringEpoch(long deadline) implements Storing {}

    private record Syncing(long deadline, Set<Long> synced, Set<Long> trees) implements Phase {}

    /** In the place of all before, for a server that needs no new epoch. */
    private record Unopposed() implements Phase {}

    private record Won(long deadline) implements Storing {}

    private final Epoch shared;
    private final Host host;
    private final long self;
    private final long patienceNanos;
    private final Position own;
    private final ObjLongConsumer<LeaderStore.Serving> onServing;
    private final Map<Long, Answer> answers = new TreeMap<>();
    private final Lenders lenders;
    private final Set<Long> dataVotersHere = new TreeSet<>();

    private Phase phase;
    private long epoch;
    private boolean epochTooLow;
    private boolean acceptsLoss;
    private long askConsentAt;
    private @Nullable String waiting;

    Candidacy(Epoch shared, Past past, ObjLongConsumer<LeaderStore.Serving> onServing) {
        Settings settings = shared.around().settings();
        this.shared = shared;
        this.host = shared.around().host();
        this.self = settings.id();
        this.patienceNanos = settings.tick().toNanos() * settings.initTicks();
        this.own = new Position(past.currentEpoch(), shared.around().database().lastZxid());
        this.onServing = onServing;
        this.dataVotersHere.add(self);
        this.lenders = new Lenders(own, settings.heartbeatNanos());
        this.epoch = Math.max(
                        past.acceptedEpoch(),
                        past.farewell().map(Farewell::promisedEpoch).orElse(0L))
                + 1;
        long patience =
                past.mandate() == Mandate.APPOINTED ? Math.min(patienceNanos, APPOINTED_PATIENCE_NANOS) : patienceNanos;
        this.phase = past.mandate() == Mandate.ALONE
                ? new Unopposed()
                : new Gathering(host.nanos() + patience, new TreeSet<>(Set.of(self)));
    }

    /** The last zxid of the history that this leader has inherited. */
    long base() {
        return own.zxid();
    }

    boolean gathering() {
        return phase instanceof Gathering;
    }

    void introduced(Introduction learner) {
        if (phase instanceof Gathering gathering) {
            epoch = Math.max(epoch, learner.acceptedEpoch() + 1);
            gathering.voters().add(learner.server());
        }
    }

    /** The epoch's zxid zero, once it is chosen and may be offered. */
    OptionalLong offer() {
        return phase instanceof Gathering || phase instanceof StoringPromise
                ? OptionalLong.empty()
                : OptionalLong.of(Zxids.start(epoch));
    }

    /** A voter that had already promised this epoch or a later one cannot count in this attempt. */
    void offeredTo(Introduction learner) {
        epochTooLow |= learner.acceptedEpoch() >= epoch && !learner.observer();
    }

    /** A server that votes, or soon may, has promised to ignore older leaders. */
    void promised(Introduction learner, Position position) {
        Hello hello = learner.hello();
        if (!learner.isWitness()) {
            dataVotersHere.add(learner.server());
        }
        // An epoch of -1 means that it had promised this epoch before, perhaps to another would-be leader.
        if (position.currentEpoch() != -1 && position.zxid() != Zxids.NONE) {
            lenders.forget(learner.server());
            Position counted = position;
            if (learner.isWitness() && position.isAheadOf(own)) {
                boolean fits = hello.lineage()
                        .filter(theirs -> shared.lineage().fit(theirs).sharesZxids())
                        .isPresent();
                lenders.ahead(
                        learner.server(),
                        position,
                        hello.reserve().orElseThrow().base(),
                        fits,
                        host.nanos());
            } else if (learner.isWitness() && position.compareTo(own) > 0) {
                // It only knows the same history by the start of the epoch.
                counted = own;
            }
            answers.put(learner.server(), new Answer(counted, hello.standing(), hello.acceptsLoss()));
        }
    }

    boolean established() {
        return phase instanceof Syncing || phase instanceof Won;
    }

    /** Why the ensemble waits, if it is for intact servers. */
    @Nullable
    String waiting() {
        return waiting;
    }

    /** A learner has this leader's history on disk. */
    void synced(Introduction learner) {
        if (phase instanceof Syncing syncing) {
            syncing.synced().add(learner.server());
            if (!learner.isWitness()) {
                syncing.trees().add(learner.server());
            }
        }
    }

    void advance(long now) {
        if (phase instanceof Unopposed) {
            serve(own.zxid(), Set.of(self));
        } else if (phase instanceof Gathering gathering) {
            if (shared.configurations().current().quorum().reachedBy(gathering.voters())) {
                storePromise();
            } else {
                waitUntil(gathering.deadline(), now, "too few servers came to this leader");
            }
        } else if (phase instanceof Storing storing) {
            waitUntil(storing.deadline(), now, "its own disk has not answered within initLimit");
        } else if (phase instanceof Promising promising) {
            judge(promising, now);
        } else if (phase instanceof Syncing syncing) {
            if (isEnough(syncing)) {
                serve(Zxids.start(epoch), syncing.trees());
            } else {
                waitUntil(syncing.deadline(), now, "too few servers synced with this leader");
            }
        }
    }

    /** This epoch commits a pending reconfig, and new voters need the floor on a quorum of their own data voters. */
    private boolean isEnough(Syncing syncing) {
        Configurations known = shared.configurations();
        return known.quorum().reachedBy(syncing.synced())
                && (!known.changingVoters() || known.proposed().quorum().reachedBy(syncing.trees()));
    }

    private void waitUntil(long deadline, long now, String otherwise) {
        if (now >= deadline) {
            throw new StepDown(otherwise);
        }
        host.wakeBy(Math.min(deadline, now + POLL_NANOS));
    }

    private void storePromise() {
        long chosen = epoch;
        phase = new StoringPromise(host.nanos() + patienceNanos);
        shared.disk().inOrder(store -> store.promise(chosen), shared::useConfigurations);
        shared.disk().inOrder(Store::acceptsLoss, consent -> {
            acceptsLoss = consent;
            long now = host.nanos();
            // Those that have come hear nothing during the last call, and wait no longer than this server.
            phase = new Promising(now + Math.min(LAST_CALL_NANOS, patienceNanos / 2), now + patienceNanos);
            host.wake();
        });
    }

    private void judge(Promising promising, long now) {
        EpochRule rule = rule();
        Verdict verdict = rule.verdict();
        if (verdict instanceof Verdict.Outranked outranked) {
            throw new StepDown("server " + outranked.server() + " has a more complete log, and must lead");
        }
        boolean withLoss = verdict instanceof Verdict.Establish establish && establish.withLoss();
        // With consent an emptied voter counts as intact, though the witness may have what it lost.
        if ((withLoss || anyoneAcceptsLoss() || !(verdict instanceof Verdict.Establish)) && mustBorrow(rule, now)) {
            return;
        }
        waiting = verdict instanceof Verdict.TooFewIntact lack ? explain(lack) : null;
        if (verdict instanceof Verdict.TooFew) {
            waiting = lenders.outOfReach(rule.absent());
            if (waiting != null && mayGiveUpReserve()) {
                verdict = new Verdict.Establish(true);
                withLoss = true;
            }
        }
        shared.around().self().showWaiting(waiting);
        if (epochTooLow && (withLoss || waiting != null)) {
            throw new StepDown("a server that may be needed can only join a later epoch");
        }
        if (verdict instanceof Verdict.Establish
                && (!withLoss || rule.absent().isEmpty() || now >= promising.lastCall())) {
            establish(withLoss);
            return;
        }
        if (waiting != null && now >= askConsentAt) {
            askConsentAt = Long.MAX_VALUE;
            shared.disk().inOrder(Store::acceptsLoss, consent -> {
                acceptsLoss = consent;
                askConsentAt = host.nanos() + POLL_NANOS;
            });
        }
        waitUntil(promising.deadline(), now, "too few servers acknowledged the new epoch");
    }

    /** Call it if the data voters alone cannot go on without a loss. Returns true to wait a moment for more of them. */
    private boolean mustBorrow(EpochRule rule, long now) {
        Quorum quorum = shared.configurations().quorum();
        Set<Long> answered = answered();
        OptionalLong lender = lenders.best(rule.absent());
        if (lender.isEmpty() || !quorum.reachedBy(answered)) {
            return false;
        }
        if (now < lenders.patientUntil() && !answered.containsAll(quorum.voters())) {
            host.wakeBy(lenders.patientUntil());
            return true;
        }
        shared.around().self().borrowFrom(lender.getAsLong());
        throw new StepDown("witness " + lender.getAsLong() + " has a more complete log, which this server must borrow");
    }

    /** With an operator's consent, and a quorum of data voters to start a new floor on, though some may be fenced. */
    private boolean mayGiveUpReserve() {
        Quorum quorum = shared.configurations().quorum();
        return quorum.reachedBy(answered()) && quorum.reachedBy(dataVotersHere) && anyoneAcceptsLoss();
    }

    private boolean anyoneAcceptsLoss() {
        return acceptsLoss || answers.values().stream().anyMatch(Answer::acceptsLoss);
    }

    private Set<Long> answered() {
        Set<Long> answered = new TreeSet<>(answers.keySet());
        answered.add(self);
        return answered;
    }

    /** A witness that is ahead counts as absent. */
    private EpochRule rule() {
        // A pending reconfig may have committed, and writes after it may rest on the new voters' memory.
        Quorum quorum = shared.configurations().quorum();
        Answer ownAnswer = new Answer(own, shared.around().self().standing(), acceptsLoss);
        EpochRule rule =
                new EpochRule(self, ownAnswer, quorum, Sizes.of(quorum.voters().size()));
        answers.forEach((server, answer) -> counted(server, answer)
                .filter(counted ->
                        !lenders.contains(server) || counted.position().equals(own))
                .ifPresent(counted -> rule.answer(server, counted)));
        return rule;
    }

    /** Stepping down for a future or a weightless voter would never end, since neither can be elected. */
    private Optional<Answer> counted(long server, Answer answer) {
        Configurations known = shared.configurations();
        boolean weightless = known.current().weightless().contains(server);
        if (known.current().voters().contains(server) && !weightless) {
            return Optional.of(answer);
        }
        if (!known.changing()) {
            return Optional.empty();
        }
        if (answer.position().compareTo(own) <= 0) {
            return Optional.of(answer);
        }
        // A reconfig that the present voters' leader lacks has not committed, so they alone know all that has.
        boolean uncommitted = own.zxid() < known.proposed().version();
        return uncommitted ? Optional.of(new Answer(own, answer.standing(), answer.acceptsLoss())) : Optional.empty();
    }

    private void establish(boolean withLoss) {
        if (withLoss) {
            host.warn("Resuming from zxid " + Zxids.hex(own.zxid()) + " with an operator's consent to a loss");
        }
        long chosen = epoch;
        phase = new StoringEpoch(host.nanos() + patienceNanos);
        shared.membership().established(Zxids.start(chosen), withLoss);
        shared.membership().saveRoster();
        Lineage lineage = shared.lineage().open(chosen, own.zxid());
        shared.disk()
                .inOrder(
                        store -> {
                            store.establish(chosen, lineage);
                            return lineage;
                        },
                        stored -> {
                            shared.lineage().established(stored);
                            phase = new Syncing(
                                    host.nanos() + patienceNanos,
                                    new TreeSet<>(Set.of(self)),
                                    new TreeSet<>(Set.of(self)));
                            host.wake();
                        });
    }

    private void serve(long start, Set<Long> trees) {
        Configuration next = shared.configurations().proposed();
        long nextLeader = next.keepsThisLeader()
                ? self
                : trees.stream()
                        .filter(server -> server != self && next.voters().contains(server))
                        .findFirst()
                        .orElse(self);
        phase = new Won(host.nanos() + patienceNanos);
        shared.disk().inOrder(store -> store.serve(start, nextLeader), serving -> {
            shared.useConfigurations(serving.configurations());
            shared.leadPassesTo(nextLeader);
            onServing.accept(serving, start);
        });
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
