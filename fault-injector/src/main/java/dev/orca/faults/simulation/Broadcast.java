package dev.orca.faults.simulation;

import dev.orca.cad.Coordinator;
import dev.orca.cad.Grant;
import dev.orca.cad.LeaseTimes;
import dev.orca.cad.Mode;
import dev.orca.cad.Progress;
import dev.orca.cad.Question;
import dev.orca.cad.QuietPeriod;
import dev.orca.cad.ReadGate;
import dev.orca.cad.Report;
import dev.orca.cad.Status;
import dev.orca.cad.WriteRule;
import dev.orca.saucr.FastQuorum;
import dev.orca.saucr.Sizes;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An established leader at work. It drives the {@link Coordinator} in the order that the server does. */
final class Broadcast {
    final Coordinator coordinator;
    final Replica replica;

    private final Leading leading;
    private final World world;
    private final Machine machine;
    private final Disk disk;
    private final QuietPeriod quiet;
    private final long epochQuorumAt;
    private long quietUntil;
    private boolean commitTimerSet;

    Broadcast(Leading leading, QuietPeriod quiet, long epochQuorumAt) {
        this.leading = leading;
        this.world = leading.world;
        this.machine = leading.machine;
        this.disk = machine.disk;
        this.quiet = quiet;
        this.epochQuorumAt = epochQuorumAt;

        LeaseTimes times = world.setup.times();
        if (leading.mode.leased() && !world.planted(Bug.NO_QUIET_PERIOD)) {
            quiet.leasesInUse(times.removal().toNanos());
        }
        this.quietUntil = quiet.end(epochQuorumAt);
        FastQuorum fastQuorum = world.planted(Bug.MAJORITY_IS_FAST)
                ? new FastQuorum(times.heartbeat(), voters -> new Sizes(voters / 2 + 1, 0))
                : new FastQuorum(times.heartbeat());
        this.coordinator = new Coordinator(
                machine.id,
                leading.mode,
                times,
                disk.logged.membership.quorum(),
                fastQuorum,
                leading.epochStart(),
                quietUntil);
        this.replica = new Replica(leading, leading, this::propose);
    }

    void begin() {
        if (reconfigPending()) {
            world.mark(Mark.RECONFIG_INHERITED);
            commit(disk.logged.membership);
        }
        if (!disk.membership.votes(machine.id)) {
            coordinator.resign();
        }
        if (world.machines.stream().anyMatch(other -> other.replica != null && other.replica.leads())) {
            world.mark(Mark.TWO_LEADERS_AT_ONCE);
        }
        machine.replica = replica;
        world.nemesis.ambush();
        chooseWriteRule();
        for (Peer peer : leading.peers) {
            if (peer.stage == Peer.Stage.SYNCED) {
                joined(peer);
            }
        }
        if (!leading.mode.equals(Mode.STOCK) && !world.planted(Bug.NO_OPENING_PROPOSAL)) {
            append(disk.logged.membership, null);
        }
    }

    void joined(Peer peer) {
        coordinator.joined(peer.id, Math.max(peer.sent.zxid, leading.epochStart()));
    }

    void rosterChanged() {
        chooseWriteRule();
        long end = quiet.end(epochQuorumAt);
        if (end < quietUntil && machine.clock() < quietUntil) {
            world.mark(Mark.QUIET_PERIOD_CUT_SHORT);
        }
        quietUntil = end;
        coordinator.quietOnlyUntil(end);
    }

    void left(Peer peer) {
        if (world.planted(Bug.CLOSED_SOCKET_ENDS_LEASE)) {
            report(peer, new Report(0, 0, Progress.NONE, 0, Question.NONE, false));
        }
        coordinator.left(peer.id);
    }

    void report(Peer peer, Report report) {
        coordinator.report(peer.id, report, machine.clock());
    }

    void propose(Request write) {
        append(disk.logged.membership, write);
        if (write.kind == Request.Kind.DURABLE_WRITE && world.setup.batches()) {
            // The server does this to save a round trip. No promise may rest on it.
            coordinator.demand(disk.logged.zxid);
        }
    }

    boolean reconfigPending() {
        return disk.logged.membership.zxid() > disk.membership.zxid();
    }

    void reconfigure(Set<Long> voters) {
        Membership next = disk.membership.next(nextZxid(), voters);
        append(next, null);
        Membership deciding = world.planted(Bug.OLD_VOTERS_DECIDE) ? disk.membership : next;
        coordinator.reconfigProposed(next.zxid(), deciding.quorum());
        world.nemesis.ambush();
        leading.wake();
    }

    private void append(Membership membership, @Nullable Request write) {
        Entry entry = new Entry(disk.logged, nextZxid(), membership, write);
        replica.append(entry, machine.clock());
        coordinator.proposed(entry.zxid);
    }

    private long nextZxid() {
        return Math.max(disk.logged.zxid, leading.epochStart()) + 1;
    }

    private void chooseWriteRule() {
        WriteRule rule = world.planted(Bug.IGNORE_ROSTER)
                ? leading.mode.writes()
                : disk.roster.writesInForce(
                        leading.mode.writes(), disk.membership.quorum().voters());
        if (rule == WriteRule.DISK && coordinator.writes() != WriteRule.DISK) {
            world.mark(Mark.WRITE_RULE_FELL_BACK);
        }
        coordinator.useWriteRule(rule);
    }

    void burst() {
        long now = machine.clock();
        boolean again = true;
        while (again && disk.membership.votes(machine.id)) {
            again = decide(now);
        }
        for (Peer peer : leading.peers) {
            if (peer.stage == Peer.Stage.SYNCED) {
                send(peer, now);
            }
        }
        if (!disk.membership.votes(machine.id)) {
            world.mark(Mark.LEADER_REMOVED_ITSELF);
            leading.sayFarewell();
            leading.leave("it is no longer a voter");
        } else if (!commitTimerSet && coordinator.owesCommit()) {
            commitTimerSet = true;
            leading.after(machine.realNanos(Coordinator.COMMIT_DELAY_NANOS), () -> {
                commitTimerSet = false;
                burst();
            });
        }
    }

    /** Returns whether it has changed one of its own inputs. */
    private boolean decide(long now) {
        ReadGate gate = replica.gate;
        boolean fast = coordinator.fast();
        long demand = gate.demand();
        Question question = gate.question();
        coordinator.ask(machine.id, question);
        if (world.planted(Bug.ANSWER_UNCONFIRMED) && !question.barrier()) {
            gate.answered(question.ticket());
        }
        coordinator.demand(demand);
        replica.marker.leaderSays(fast, now);
        coordinator.ownProgress(replica.writeLog(coordinator.writes(), coordinator.flushThrough(), now));
        advance(now);

        Entry before = replica.applied();
        replica.applyThrough(coordinator.committed());
        urgeWriters(before);
        boolean reconfigured = replica.applied().membership.zxid() > disk.membership.zxid();
        if (reconfigured) {
            commit(replica.applied().membership);
        }
        gate.durableThrough(coordinator.durable());
        gate.leaseEndsAt(coordinator.leaseEnd());
        gate.answered(coordinator.answered());
        replica.serve();
        return reconfigured || gate.demand() > demand || coordinator.fast() != fast;
    }

    private void advance(long now) {
        long committed = coordinator.committed();
        long durable = coordinator.durable();
        int members = coordinator.activeSetSize();
        boolean fast = coordinator.fast();
        coordinator.advance(now);

        if (coordinator.committed() < committed
                || coordinator.durable() < durable
                || coordinator.durable() > coordinator.committed()
                || coordinator.committed() >= nextZxid()) {
            throw Invariant.INDEXES_IN_ORDER.violated(
                    "%s went from durable %x and committed %x to %x and %x, with its log at %s"
                            .formatted(
                                    machine,
                                    durable,
                                    committed,
                                    coordinator.durable(),
                                    coordinator.committed(),
                                    disk.logged));
        }
        if (coordinator.activeSetSize() < members) {
            world.mark(Mark.MEMBER_REMOVED);
        }
        if (fast != coordinator.fast()) {
            world.nemesis.ambush();
        }
        if (fast && !coordinator.fast()) {
            world.mark(Mark.FAST_TO_SLOW);
        }
        if (fast && coordinator.committed() > committed && coordinator.committed() > coordinator.persistedByQuorum()) {
            world.mark(Mark.COMMITTED_FROM_MEMORY);
        }
    }

    private void urgeWriters(Entry appliedBefore) {
        for (Entry entry = replica.applied(); entry != appliedBefore; entry = entry.parent) {
            if (entry.write != null) {
                coordinator.urge(entry.write.session.replica.machine.id);
            }
        }
    }

    private void commit(Membership membership) {
        world.mark(Mark.RECONFIG_COMMITTED);
        machine.learn(membership);
        world.oracle.reconfigured(membership);
        coordinator.reconfigCommitted(membership.quorum());
        chooseWriteRule();
    }

    private void send(Peer peer, long now) {
        boolean proposals = peer.sent != disk.logged;
        Status status = coordinator.statusFor(peer.id, proposals, now).orElse(null);
        if (status != null && status.grant().durationNanos() > 0 && world.planted(Bug.LONG_GRANT_SHORT_WAIT)) {
            long longest = Math.max(status.grant().durationNanos(), coordinator.leaseEnd() - now);
            status = Following.withGrant(status, new Grant(status.grant().requestStamp(), longest));
        }
        if (proposals || status != null) {
            peer.sent = disk.logged;
            peer.link.toLearner(new Message.Burst(peer.sent, status, disk.roster));
        }
    }
}
