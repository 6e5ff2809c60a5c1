package dev.orca.core.lead;

import dev.orca.cad.Question;
import dev.orca.cad.Quorum;
import dev.orca.core.Disk;
import dev.orca.core.Host;
import dev.orca.core.StepDown;
import dev.orca.core.Surroundings;
import dev.orca.core.Write;
import dev.orca.core.lane.Submission;
import dev.orca.core.role.Claim;
import dev.orca.core.role.Condition;
import dev.orca.core.role.Resumption;
import dev.orca.core.role.ServingRole;
import dev.orca.core.role.Ticker;
import dev.orca.core.wire.Link;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;

/** The leader's role: a {@link Candidacy} until a quorum has synced, and a {@link Broadcast} from then on. */
public final class Leading implements ServingRole {
    /** Connections that have not finished their sync. */
    private static final int MAX_JOINING = 4096;

    private final Epoch epoch;
    private final Host host;
    private final Candidacy candidacy;
    private final Ticker ticker;
    private final Ticker floorTicker;
    private final boolean alone;
    private final Runnable onServing;
    private final List<Learner> joining = new ArrayList<>();
    private final List<Learner> live = new ArrayList<>();

    /** The server's own writes from the moment between its start and the broadcast's. */
    private final List<Write> early = new ArrayList<>();

    private Optional<Broadcast> broadcast = Optional.empty();
    private boolean wholeTick;

    /** @param onServing runs once clients may be let in */
    public Leading(Surroundings around, Disk<LeaderStore> disk, Past past, Runnable onServing) {
        this.epoch = new Epoch(around, disk, past);
        this.host = around.host();
        this.ticker = new Ticker(around);
        this.floorTicker = new Ticker(host, around.settings().floorPeriodNanos());
        this.onServing = onServing;
        this.alone = past.mandate().alone();
        this.candidacy = new Candidacy(epoch, past, this::won);
    }

    private void won(LeaderStore.Serving serving, long start) {
        Broadcast opened = new Broadcast(epoch, serving, start, candidacy.base(), alone);
        broadcast = Optional.of(opened);
        early.forEach(this::submitOwn);
        early.clear();
        opened.burst();
        onServing.run();
        host.wake();
    }

    /** A server has connected, and is authenticated if the quorum asks for that. */
    public Link.Receiver connected(LearnerLink link) {
        Learner learner = new Learner(epoch, candidacy, () -> broadcast, link);
        joining.add(learner);
        if (joining.size() > MAX_JOINING) {
            learner.closed("over " + MAX_JOINING + " servers are joining");
        }
        return learner;
    }

    @Override
    public void burst() {
        epoch.observerInput().handleWaiting();
        long now = host.nanos();
        if (ticker.periodPassed(now)) {
            halfTick();
        }
        if (broadcast.isPresent()) {
            if (epoch.membership().witnessVotes() && floorTicker.periodPassed(now)) {
                floorPeriodPassed();
            }
            broadcast.get().burst();
        } else {
            candidacy.advance(now);
        }
        if (!joining.isEmpty()) {
            epoch.feeds().beginBurst();
            joining.forEach(learner -> learner.advance(now));
            joining.stream().filter(Learner::isLive).forEach(live::add);
            joining.removeIf(learner -> learner.isLive() || learner.isGone());
        }
    }

    private void halfTick() {
        live.removeIf(Learner::isGone);
        live.forEach(Learner::halfTick);
        joining.forEach(Learner::halfTick);
        epoch.feeds().log().halfTick();
        if (broadcast.isPresent()) {
            if (wholeTick) {
                checkSupport();
            }
            wholeTick = !wholeTick;
        }
    }

    private void floorPeriodPassed() {
        List<LearnerInput> inputs =
                live.stream().flatMap(learner -> learner.input().stream()).toList();
        inputs.forEach(LearnerInput::floorPeriodPassed);
        if (inputs.stream().anyMatch(LearnerInput::hasFallenSilent)) {
            checkSupport();
        }
    }

    private void checkSupport() {
        Set<Long> supporters = new TreeSet<>(Set.of(epoch.around().settings().id()));
        live.forEach(learner -> learner.supporter().ifPresent(supporters::add));
        joining.forEach(learner -> learner.supporter().ifPresent(supporters::add));
        if (!epoch.configurations().quorum().reachedBy(supporters)) {
            throw new StepDown("too few servers follow it: only " + supporters);
        }
        supporters.removeAll(epoch.around().self().roster().witnesses());
        if (epoch.configurations().changingVoters()
                && !epoch.configurations().proposed().quorum().reachedBy(supporters)) {
            throw new StepDown("too few of the new data voters follow it to commit the reconfig: only " + supporters);
        }
    }

    /** Whether it still waits for a quorum to come. */
    public boolean isGathering() {
        return broadcast.isEmpty() && candidacy.gathering();
    }

    /**
     * Passes the lead to this server. Returns false, with nothing changed, if that cannot be done without an election,
     * or a handover is under way.
     */
    public boolean handOverTo(long server) {
        boolean possible = broadcast.isPresent()
                && !serving().isLeaving()
                && !epoch.configurations().current().weightless().contains(server)
                && Handover.heirs(epoch, 0).stream()
                        .anyMatch(feed ->
                                feed.server() == server && !feed.learner().isWitness());
        if (possible) {
            serving().handOver(OptionalLong.of(server));
        }
        return possible;
    }

    /** False if a reconfig to this quorum could commit only with a witness in the place of a tree. */
    public boolean hasTreesFor(Quorum next) {
        Set<Long> trees = new HashSet<>(Set.of(epoch.around().settings().id()));
        boolean countsOnWitness = false;
        for (Feed feed : epoch.feeds().all()) {
            if (feed.learner().isWitness()) {
                countsOnWitness |= next.voters().contains(feed.server());
            } else if (feed.isLive() && !feed.learner().isZooKeeperObserver()) {
                trees.add(feed.server());
            }
        }
        return !countsOnWitness
                || next.reachedBy(trees)
                || next.isSurelyLike(epoch.configurations().current().quorum());
    }

    @Override
    public void leave() {
        broadcast.orElseThrow(() -> new StepDown("the server is stopping")).handOver(OptionalLong.empty());
    }

    @Override
    public void submit(Submission submission) {
        Broadcast open = serving();
        if (open.pipeline().admit(submission)) {
            open.proposer().submit(submission.write(), submission, null);
        }
    }

    @Override
    public void submitOwn(Write write) {
        broadcast.ifPresentOrElse(open -> open.proposer().submitOwn(write), () -> early.add(write));
        host.wake();
    }

    @Override
    public void needs(int lane, Question question, long demand) {
        serving().pipeline().needs(lane, question, demand);
    }

    @Override
    public void resume(Resumption resumption) {
        serving().moves().toLeader(resumption);
        host.wake();
    }

    @Override
    public void claim(Claim claim) {
        serving().claim(claim);
    }

    @Override
    public void whenDurableHere(long zxid, Runnable action) {
        serving().pipeline().whenDurableHere(zxid, action);
    }

    @Override
    public Optional<Condition> condition() {
        return broadcast.map(Broadcast::condition);
    }

    private Broadcast serving() {
        return broadcast.orElseThrow(() -> new IllegalStateException("clients come only once a quorum has synced"));
    }
}
