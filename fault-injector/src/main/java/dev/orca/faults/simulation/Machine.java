package dev.orca.faults.simulation;

import dev.orca.cad.Mode;
import dev.orca.saucr.EpochRule;
import dev.orca.saucr.Standing;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One server: its clock, its disk, and its process if that runs. */
final class Machine {
    /** The extremes differ by just less than the ratio of removal to lease. */
    private static final List<Double> CLOCK_RATES = List.of(0.9, 0.9, 1.0, 1.12, 1.12);

    final int id;
    final Disk disk;
    /** How long it puts up with a silent peer. Often longer than a lease, as ZooKeeper's {@code syncLimit} is. */
    final long patienceNanos;

    private final World world;
    private final double clockRate;
    private final long clockOffset;
    /** Otherwise it follows without a vote, as a server does that is about to be added. */
    private final boolean observesUnlessVoting;

    /** What the next start reads from zoo.cfg. */
    Mode configured;

    Mode mode;

    @Nullable
    Role role;

    long roleEndedAt;
    /** Set while the role serves clients. */
    @Nullable
    Replica replica;

    Standing standing = Standing.INTACT;
    boolean acceptsLoss;
    long runId;
    long pausedUntil;
    long configChangedAt;
    /** The last leader that told this server that it had resigned. */
    @Nullable
    Leading resignedLeader;

    private boolean lostPowerSinceIntact;

    Machine(World world, int id) {
        this.world = world;
        this.id = id;
        this.disk = new Disk(world);
        this.clockRate = world.dice.oneOf(CLOCK_RATES);
        this.clockOffset = world.dice.nanosBetweenMs(1_000, 1_000_000);
        this.patienceNanos = world.dice.percent(70) ? world.dice.nanosBetweenMs(60, 200) : 900 * Dice.MS;
        this.observesUnlessVoting = world.dice.percent(60);
        this.configured = world.dice.percent(35) ? world.setup.otherMode() : world.setup.mode();
        this.mode = configured;
    }

    long clock() {
        return clockOffset + (long) (world.now() * clockRate);
    }

    /** How long this machine's clock takes to advance by so much. */
    long realNanos(long clockNanos) {
        return (long) (clockNanos / clockRate) + 1;
    }

    boolean observer() {
        return observerUnder(disk.membership);
    }

    boolean observerUnder(Membership membership) {
        return observesUnlessVoting && !membership.votes(id);
    }

    boolean running() {
        return role != null && pausedUntil <= world.now();
    }

    void start() {
        if (role != null) {
            return;
        }
        if (!world.planted(Bug.NO_FORCE_AT_START)) {
            disk.force();
        }
        standing = Standing.atStart(disk.marker(), disk.note(), disk.logged.zxid);
        if (standing == Standing.INTACT) {
            if (!disk.markerClear()) {
                world.mark(Mark.INTACT_BY_RUN_NOTE);
            }
            becomeIntact();
        } else if (!lostPowerSinceIntact) {
            throw Invariant.KILL_LEAVES_INTACT.violated(this + " is recovering, but never lost power");
        }
        // It cannot know what became of the voters while it was down, unless the ensemble is new.
        configChangedAt = runId == 0 ? 0 : clock();
        runId++;
        mode = configured;
        resignedLeader = null;
        if (world.tracing()) {
            world.say("%s starts in mode %s, %s, at %s".formatted(this, mode.name(), Names.of(standing), disk.logged));
        }
        roleEndedAt = clock();
        role = new Looking(world, this).begin();
    }

    void becomeIntact() {
        standing = Standing.INTACT;
        lostPowerSinceIntact = false;
        disk.clearMarker();
    }

    EpochRule.Answer answer() {
        return new EpochRule.Answer(disk.position(), standing, acceptsLoss);
    }

    void learn(Membership committed) {
        if (committed.zxid() > disk.membership.zxid()) {
            disk.record(committed);
            configChangedAt = clock();
        }
    }

    void stop() {
        if (role != null && running()) {
            role.sayFarewell();
            disk.force();
            if (standing == Standing.INTACT) {
                disk.clearMarker();
            }
        }
        kill();
    }

    void kill() {
        if (role != null) {
            role.closeSockets();
        }
        disk.processDied();
        endProcess();
    }

    /** Its peers hear nothing, not even a reset. */
    void cutPower() {
        disk.powerCut();
        lostPowerSinceIntact = true;
        endProcess();
    }

    private void endProcess() {
        role = null;
        replica = null;
        pausedUntil = 0;
    }

    @Override
    public String toString() {
        return "server " + id;
    }
}
