package dev.orca.faults.simulation;

/** The leader's end of a {@link Link}. */
final class Peer {
    /** The handshake's steps, in order. */
    enum Stage {
        CONNECTED,
        OFFERED_EPOCH,
        PROMISED,
        SYNCING,
        SYNCED
    }

    final Link link;
    final long id;
    final boolean observer;
    final long acceptedEpoch;
    Stage stage = Stage.CONNECTED;
    /** The end of the log that it has been sent. */
    Entry sent;

    long healthyAt;

    Peer(World world, Link link, long acceptedEpoch) {
        this.link = link;
        this.id = link.learner.machine.id;
        this.observer = link.learner.observer;
        this.acceptedEpoch = acceptedEpoch;
        this.sent = world.genesis;
        this.healthyAt = world.now();
    }
}
