package dev.orca.faults.simulation;

import dev.orca.cad.Grant;
import dev.orca.cad.Progress;
import dev.orca.cad.Reporter;
import dev.orca.cad.Status;
import dev.orca.cad.WriteRule;
import org.jspecify.annotations.Nullable;

/** A follower or an observer, for one connection. */
final class Following extends Role {
    final Link link;
    final boolean observer;

    private final Runnable tick = this::tick;
    private @Nullable Synced synced;
    private long healthyAt;
    private long grantStamp;
    private long grantArrivedAt;

    private record Synced(Replica replica, Reporter reporter) {}

    Following(World world, Machine machine, Leading leader) {
        super(world, machine);
        this.link = new Link(world, this, leader);
        this.observer = machine.observer();
        this.healthyAt = world.now();
    }

    void begin() {
        link.toLeader(new Message.Hello(disk.acceptedEpoch));
        afterHeartbeat(tick);
    }

    private void tick() {
        if (link.healthy()) {
            healthyAt = world.now();
        } else if (world.now() - healthyAt > machine.patienceNanos) {
            leave("the leader is silent");
            return;
        }
        afterHeartbeat(tick);
        burst();
    }

    void receive(Message message) {
        if (message instanceof Message.Burst burst && synced != null) {
            take(burst, synced);
        } else if (message instanceof Message.NewEpoch newEpoch) {
            promise(newEpoch.epoch());
        } else if (message instanceof Message.Sync sync) {
            sync(sync.through());
        } else if (message instanceof Message.Resigned) {
            machine.resignedLeader = link.leader;
        } else if (message instanceof Message.Closed) {
            leave("the leader closed the socket");
        } else {
            throw new IllegalStateException(machine + " did not expect " + message);
        }
    }

    private void promise(long epoch) {
        if (epoch < disk.acceptedEpoch) {
            leave("it has promised a later epoch");
            return;
        }
        link.toLeader(new Message.Promise(
                machine.answer(),
                epoch > disk.acceptedEpoch,
                machine.mode,
                disk.roster,
                machine.clock() - machine.roleEndedAt));
        disk.acceptedEpoch = epoch;
        if (world.planted(Bug.INTACT_BEFORE_SYNC)) {
            machine.becomeIntact();
        }
    }

    private void sync(Entry through) {
        if (!through.contains(disk.logged)) {
            world.mark(Mark.LOG_TRUNCATED);
        }
        disk.replaceLog(through);
        after(disk.latencyNanos(), () -> {
            disk.currentEpoch = disk.acceptedEpoch;
            machine.becomeIntact();
            Replica replica = new Replica(this, link.leader, write -> link.toLeader(new Message.Forward(write)));
            boolean wantsLease = machine.mode.leased() && !observer;
            synced = new Synced(replica, new Reporter(replica.gate, world.setup.times(), wantsLease));
            link.toLeader(new Message.Synced());
        });
    }

    private void take(Message.Burst burst, Synced state) {
        long now = machine.clock();
        Replica replica = state.replica();
        disk.roster = burst.roster();
        replica.append(burst.through(), now);
        Status status = burst.status();
        if (status != null) {
            replica.applyThrough(status.committed());
            machine.learn(replica.applied().membership);
            state.reporter().status(withGrant(status, grantAsUnderstood(status.grant(), now)));
            replica.marker.leaderSays(status.fast() && !observer, now);
            machine.replica = replica;
        }
        if (observer == machine.observer()) {
            wake();
        } else {
            leave("a reconfig has changed its role");
        }
    }

    private Grant grantAsUnderstood(Grant grant, long now) {
        if (grant.durationNanos() == 0) {
            return grant;
        }
        if (grant.requestStamp() != grantStamp) {
            grantStamp = grant.requestStamp();
            grantArrivedAt = now;
            if (grant.endNanos() <= now) {
                world.mark(Mark.GRANT_ARRIVED_EXPIRED);
            }
        }
        if (world.planted(Bug.LEASE_FROM_ARRIVAL)) {
            return new Grant(grantArrivedAt, grant.durationNanos());
        }
        if (world.planted(Bug.GRANT_OUTLASTS_LEADER)) {
            return new Grant(grantStamp, world.setup.times().lease().toNanos());
        }
        return grant;
    }

    static Status withGrant(Status status, Grant grant) {
        if (grant.equals(status.grant())) {
            return status;
        }
        return new Status(
                status.stamp(),
                status.committed(),
                status.durable(),
                status.flushThrough(),
                status.answered(),
                grant,
                status.writes(),
                status.fast(),
                status.wantsReport());
    }

    @Override
    void burst() {
        if (synced == null) {
            return;
        }
        long now = machine.clock();
        Replica replica = synced.replica();
        Reporter reporter = synced.reporter();
        replica.serve();
        // No commit depends on an observer's disk.
        WriteRule rule = observer ? WriteRule.MEMORY : reporter.writes();
        Progress progress = replica.writeLog(rule, reporter.flushThrough(), now);
        boolean awaited = replica.commitsWaitForDisk(rule) && !world.planted(Bug.SILENT_FLUSH);
        reporter.report(progress, awaited, now).ifPresent(report -> link.toLeader(new Message.Reported(report)));
    }

    @Override
    void sayFarewell() {
        if (synced != null) {
            if (synced.replica().gate.leased(machine.clock())) {
                world.mark(Mark.LEASE_HANDED_BACK);
            }
            synced.reporter().handBack();
            burst();
        }
    }

    @Override
    void closeSockets() {
        link.toLeader(new Message.Closed());
    }
}
