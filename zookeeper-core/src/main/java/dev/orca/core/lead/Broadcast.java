package dev.orca.core.lead;

import dev.orca.cad.Coordinator;
import dev.orca.cad.Mode;
import dev.orca.cad.ReadGate;
import dev.orca.cad.WriteRule;
import dev.orca.core.Host;
import dev.orca.core.Invariant;
import dev.orca.core.Proposal;
import dev.orca.core.Settings;
import dev.orca.core.StepDown;
import dev.orca.core.Zxids;
import dev.orca.core.role.Claim;
import dev.orca.core.role.Condition;
import dev.orca.core.role.Pipeline;
import dev.orca.core.role.Role;
import dev.orca.saucr.FastQuorum;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A leader that a quorum has synced with: carries out the {@link Coordinator}'s decisions. */
final class Broadcast {
    private static final long STUCK_DISK_NANOS = Duration.ofSeconds(2).toNanos();

    private final Epoch epoch;
    private final Settings settings;
    private final Host host;
    private final long start;
    private final boolean alone;
    private final Pipeline pipeline;
    private final Coordinator coordinator;
    private final Reconfigs reconfigs;
    private final Proposer proposer;
    private final SessionMoves moves;
    private final ReserveWatch reserves;

    /**
     * Kept apart, they are also compiled apart: a rare branch, such as the start of a snapshot, then costs the machine
     * code of one phase and not of the whole request path.
     */
    private final Runnable[] phases = {this::propose, this::decide, this::apply, this::send, this::followUp};

    private Mode mode;
    private @Nullable Hush hush;
    private @Nullable Handover handover;
    private boolean farewellDue;
    private boolean expiring;
    private long expiredThrough;
    private boolean wasFast;

    /**
     * @param start all through this zxid is on a quorum's disks: the epoch's zxid zero, or a standalone server's last
     * @param applied the zxid of the tree
     */
    Broadcast(Epoch epoch, LeaderStore.Serving serving, long start, long applied, boolean alone) {
        this.epoch = epoch;
        this.settings = epoch.around().settings();
        this.host = epoch.around().host();
        this.start = start;
        this.alone = alone;
        this.mode = new Mode(WriteRule.DISK, settings.mode().reads());
        this.pipeline = new Pipeline(epoch.around(), mode.reads(), serving.log(), serving.lanes(), applied, start);
        this.coordinator = new Coordinator(
                settings.id(),
                settings.mode(),
                settings.leaseTimes(),
                epoch.configurations().current().quorum(),
                new FastQuorum(settings.leaseTimes().heartbeat()),
                start,
                epoch.membership().quietUntil());
        this.reconfigs = new Reconfigs(epoch, pipeline, coordinator);
        this.proposer = new Proposer(epoch, pipeline, coordinator, reconfigs, alone);
        this.moves = new SessionMoves(epoch, pipeline, proposer, coordinator);
        this.reserves = new ReserveWatch(epoch, pipeline, coordinator, proposer);
        membersChanged();
        open(start > applied);
    }

    private void open(boolean newEpoch) {
        // After an accepted loss a lock node may be gone while its holder lives on, so no session may.
        expiring = epoch.around().self().roster().expiryOwed();
        if (expiring) {
            epoch.around().database().expireAllSessions().forEach(write -> proposer.submit(write, null, null));
        }
        if (epoch.deposed()) {
            coordinator.resign();
        } else if (newEpoch && (expiring || !settings.mode().equals(Mode.STOCK))) {
            proposer.openEpoch(start);
        }
    }

    void membersChanged() {
        // A standalone server has no other whose mode it must allow for.
        epoch.membership()
                .inform(
                        coordinator,
                        alone ? Set.of() : epoch.configurations().current().voters());
    }

    /** @param wanted empty for whichever server is furthest */
    void handOver(OptionalLong wanted) {
        if (isLeaving()) {
            return;
        }
        if (Handover.heirs(epoch, 0).isEmpty()) {
            halt(wanted);
        } else {
            hush = new Hush(epoch, wanted);
            hush.begin();
            host.wake();
        }
    }

    boolean isLeaving() {
        return hush != null || handover != null;
    }

    private void halt(OptionalLong wanted) {
        proposer.halt();
        // That has all that is proposed flushed, and every voter report.
        gate().admitBarrier();
        handover = new Handover(epoch, coordinator, start, proposer.lastProposed(), wanted);
        host.wake();
    }

    void call(Feed feed) {
        epoch.feeds().call(feed);
    }

    /** The connections of these sessions are held on that learner, and have nothing in flight. */
    void quiet(Feed feed, List<Long> sessions) {
        if (hush != null) {
            hush.quiet(feed, sessions);
        }
    }

    private void carry() {
        if (hush != null) {
            moves.end();
            hush.carry(moves, pipeline.hasOnlyDurable(), Zxids.epoch(start));
        }
    }

    void claim(Claim claim) {
        if (claim.canBeJudgedIn(Zxids.epoch(start))) {
            claim.grant(moves.keep(claim.sessions(), null), pipeline);
        } else {
            claim.refuse();
        }
    }

    void burst() {
        for (Runnable phase : phases) {
            phase.run();
        }
    }

    private void propose() {
        proposer.proposeWaiting();
    }

    private void decide() {
        long now = host.nanos();
        coordinator.ask(settings.id(), gate().question());
        coordinator.demand(gate().demand());
        pipeline.journal().leaderSays(coordinator.fast(), now);
        coordinator.ownProgress(pipeline.advanceJournal(coordinator.writes(), coordinator.flushThrough(), now));
        long leaseTime = pipeline.leaseTime();
        coordinator.clockSlipped(pipeline.clockSlip());
        coordinator.advance(leaseTime);
        farewellDue = handover != null && handover.resignIfDue(now);
        Invariant.check(coordinator.durable() <= coordinator.committed(), "what is durable is committed");
    }

    private void apply() {
        ReadGate gate = gate();
        long committed = coordinator.committed();
        gate.durableThrough(coordinator.durable());
        for (Proposal next = pipeline.nextThrough(committed); next != null; next = pipeline.nextThrough(committed)) {
            byte[] configuration = next.configuration();
            if (configuration != null) {
                reconfigs.committed(configuration);
                break;
            }
            pipeline.applyNext();
        }
        gate.leaseEndsAt(coordinator.leaseEnd());
        if (!reconfigs.activating()) {
            gate.answered(coordinator.answered());
        }
        proposer.settle();
        if (coordinator.writes() != mode.writes()) {
            mode = new Mode(coordinator.writes(), mode.reads());
        }
        pipeline.publish(mode);
    }

    private void send() {
        reserves.advance();
        Feeds feeds = epoch.feeds();
        feeds.pump(coordinator, epoch.around().self().roster(), isLeaving() || epoch.deposed(), pipeline.leaseTime());
        feeds.trim(
                Math.min(gate().applied(), coordinator.durable()),
                epoch.membership().witnessVotes() ? epoch.floor().zxid() : Long.MAX_VALUE);
        if (handover != null && farewellDue) {
            handover.sayFarewell(this::carry);
        }
    }

    private void followUp() {
        long now = host.nanos();
        pipeline.keepHouse();
        epoch.around().self().showMode(mode);
        if (epoch.deposed() && !reconfigs.activating() && epoch.feeds().all().isEmpty()) {
            throw new StepDown("a reconfig has named another leader");
        }
        if (handover != null) {
            handover.followUp(now);
        } else if (hush != null) {
            if (hush.isOver(now)) {
                halt(hush.wanted());
            }
        } else if (!alone && proposer.stalledNanos(now) > STUCK_DISK_NANOS) {
            host.warn("This leader's disk alone has held all writes up for two seconds");
            handOver(OptionalLong.empty());
        }
        if (expiring) {
            finishExpiry();
        }
        if (coordinator.fast() != wasFast) {
            wasFast = coordinator.fast();
            host.info("SAUCR is in " + (wasFast ? "fast" : "slow") + " mode");
            host.wake();
        }
        if (proposer.canPropose()) {
            host.wake();
        }
        long heartbeat = settings.heartbeatNanos();
        boolean busy = proposer.hasBacklog() || pipeline.journal().marked() || coordinator.durable() < start;
        long delay = busy ? heartbeat / Role.TICKS_PER_HEARTBEAT : heartbeat;
        host.wakeBy(now + (coordinator.owesCommit() ? Coordinator.COMMIT_DELAY_NANOS : delay));
    }

    private void finishExpiry() {
        if (expiredThrough == 0 && !proposer.hasWaiting()) {
            expiredThrough = proposer.lastProposed();
        }
        if (expiredThrough != 0
                && Math.min(coordinator.committed(), coordinator.persistedByQuorum()) >= expiredThrough) {
            expiring = false;
            epoch.membership().sessionsExpired();
            host.info("Every session from before the loss has expired");
        }
    }

    Condition condition() {
        int activeSetSize = mode.leased() ? coordinator.activeSetSize() : 0;
        Condition.Lead lead = new Condition.Lead(
                activeSetSize,
                coordinator.commitsFromMemory(),
                coordinator.feeding().needed(),
                reserves.secondsLeft());
        return pipeline.condition(mode, Optional.of(lead), reserves.holding());
    }

    /** False while a committed reconfig waits for the disk. A sync to this tree would cut it from a learner's log. */
    boolean hasAppliedCommitted() {
        return !reconfigs.activating();
    }

    ReadGate gate() {
        return pipeline.gate();
    }

    Pipeline pipeline() {
        return pipeline;
    }

    Coordinator coordinator() {
        return coordinator;
    }

    Proposer proposer() {
        return proposer;
    }

    SessionMoves moves() {
        return moves;
    }
}
