package dev.orca.faults.simulation;

import dev.orca.faults.simulation.Request.Kind;
import java.util.List;

/** The clients. They come in flurries, since only requests that are close in time can race. */
final class Workload {
    private static final List<Kind> KINDS = List.of(
            Kind.READ,
            Kind.READ,
            Kind.READ,
            Kind.READ,
            Kind.WRITE,
            Kind.WRITE,
            Kind.WRITE,
            Kind.DURABLE_WRITE,
            Kind.SYNC);

    private final World world;
    private final Dice dice;

    Workload(World world) {
        this.world = world;
        this.dice = world.dice;
    }

    void plan() {
        for (long time = dice.nanosBetweenMs(50, 200);
                time < world.setup.faultsEndNanos();
                time += dice.nanosBetweenMs(20, 300)) {
            flurry(time);
        }
    }

    /** Starts a few requests from this time on, within a few round trips and flushes. */
    void flurry(long start) {
        long span = 2 * world.setup.linkNanos() + (dice.percent(50) ? world.setup.diskNanos() : 0);
        for (int left = dice.between(1, 5); left > 0; left--) {
            world.at(start + dice.nanos(0, span), this::submitAnywhere);
        }
    }

    private void submitAnywhere() {
        Machine server = dice.oneOf(world.machines);
        Replica replica = server.replica;
        if (replica == null || world.calm()) {
            return;
        }
        if (server.running()) {
            submit(replica);
        } else {
            world.at(world.now(), server.role, () -> submit(replica));
        }
    }

    Request submit(Replica replica) {
        Kind kind = dice.oneOf(KINDS);
        boolean wholeTree = kind == Kind.READ && dice.percent(30);
        return replica.submit(kind, wholeTree ? Request.WHOLE_TREE : dice.between(0, Request.KEYS - 1));
    }
}
