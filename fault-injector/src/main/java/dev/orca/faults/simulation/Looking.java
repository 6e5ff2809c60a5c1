package dev.orca.faults.simulation;

import java.util.Comparator;

/**
 * Stands in for ZooKeeper's election, by looking at the servers in reach. It is wrong more often than the real one: no
 * safety may rest on whom it picks.
 */
final class Looking extends Role {
    private static final Comparator<Machine> BY_LOG =
            Comparator.comparing((Machine machine) -> machine.disk.position()).thenComparingInt(machine -> machine.id);

    Looking(World world, Machine machine) {
        super(world, machine);
    }

    Looking begin() {
        after(world.dice.nanosBetweenMs(1, 25), this::decide);
        return this;
    }

    private void decide() {
        Leading leader = null;
        boolean best = true;
        for (Machine peer : world.machines) {
            if (peer != machine && peer.running() && world.network.connected(machine, peer)) {
                machine.learn(peer.disk.membership);
                if (peer.role instanceof Leading other && (leader == null || other.epoch() > leader.epoch())) {
                    leader = other;
                }
                best &= !(peer.role instanceof Looking && votes(peer) && BY_LOG.compare(peer, machine) > 0);
            }
        }
        boolean mistaken = !world.calm() && world.now() > Setup.FAULTS_START_NANOS && world.dice.percent(8);
        if (leader != null && !mistaken) {
            Following following = new Following(world, machine, leader);
            machine.role = following;
            following.begin();
        } else if (votes(machine) && (best || mistaken)) {
            Leading leading = new Leading(world, machine);
            machine.role = leading;
            leading.begin();
        } else {
            after(world.dice.nanosBetweenMs(10, 40), this::decide);
        }
    }

    private static boolean votes(Machine server) {
        return !server.observer() && server.disk.electorate().voters().contains((long) server.id);
    }

    @Override
    void burst() {}

    @Override
    void closeSockets() {}

    @Override
    void sayFarewell() {}
}
