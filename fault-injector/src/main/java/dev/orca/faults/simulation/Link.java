package dev.orca.faults.simulation;

/** One connection between a learner and a leader, first in, first out each way. */
final class Link {
    final Following learner;
    final Leading leader;

    private final World world;
    private long lastAtLeader;
    private long lastAtLearner;
    /** Nothing more gets through, and neither end is told. */
    private boolean severed;

    Link(World world, Following learner, Leading leader) {
        this.world = world;
        this.learner = learner;
        this.leader = leader;
    }

    void toLeader(Message message) {
        if (!severed) {
            lastAtLeader = Math.max(lastAtLeader, world.network.arrival(learner.machine, leader.machine));
            world.at(lastAtLeader, leader, () -> {
                trace(learner, leader, message);
                leader.receive(this, message);
            });
        }
    }

    void toLearner(Message message) {
        if (!severed) {
            lastAtLearner = Math.max(lastAtLearner, world.network.arrival(leader.machine, learner.machine));
            world.at(lastAtLearner, learner, () -> {
                trace(leader, learner, message);
                learner.receive(message);
            });
        }
    }

    void sever() {
        severed = true;
    }

    /** Stands in for ZooKeeper's pings. */
    boolean healthy() {
        return !severed
                && !learner.ended()
                && !leader.ended()
                && learner.machine.running()
                && leader.machine.running()
                && world.network.connected(learner.machine, leader.machine);
    }

    private void trace(Role from, Role to, Message message) {
        if (world.tracing()) {
            world.say("  " + from.machine.id + " > " + to.machine.id + "  " + message);
        }
    }
}
