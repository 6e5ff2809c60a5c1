package dev.orca.faults.simulation;

/** Delays and partitions. As under TCP, a partition holds messages up until it heals or an end gives up. */
final class Network {
    private final World world;
    private final long[][] blockedUntil;
    private long slowNanos;
    private long slowUntil;

    Network(World world) {
        this.world = world;
        int ids = world.setup.servers() + 1;
        this.blockedUntil = new long[ids][ids];
    }

    void block(Machine from, Machine to, long until) {
        blockedUntil[from.id][to.id] = Math.max(blockedUntil[from.id][to.id], until);
    }

    /** Every message takes this much longer. */
    void slowDown(long nanos, long until) {
        slowNanos = nanos;
        slowUntil = until;
    }

    boolean connected(Machine one, Machine other) {
        return Math.max(blockedUntil[one.id][other.id], blockedUntil[other.id][one.id]) <= world.now();
    }

    /** When a message that is sent now arrives, if none is ahead of it. */
    long arrival(Machine from, Machine to) {
        if (world.calm()) {
            return world.now() + world.dice.nanos(Dice.MS / 50, Dice.MS / 5);
        }
        long arrival = Math.max(world.now(), blockedUntil[from.id][to.id])
                + (world.now() < slowUntil ? slowNanos : 0)
                + world.dice.nanos(Dice.MS / 50, world.setup.linkNanos());
        world.disturbedUntil(arrival);
        return arrival;
    }
}
