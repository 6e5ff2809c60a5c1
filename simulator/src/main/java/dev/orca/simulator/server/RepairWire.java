package dev.orca.simulator.server;

import dev.orca.server.repair.Wire;
import dev.orca.simulator.story.Invariant;

/** The election's connections. A frame is answered within the event that sends it, or not at all. */
final class RepairWire implements Wire {
    private final RunningServer server;

    RepairWire(RunningServer server) {
        this.server = server;
    }

    @Override
    public boolean connected(long other) {
        return other == RunningServer.STRANGER || server.reachable(other).isPresent();
    }

    @Override
    public void send(long other, byte[] frame) {
        if (other == RunningServer.STRANGER) {
            server.scene()
                    .violated(
                            Invariant.MEMBERS_ONLY, server.machine() + " answers a server that is in no configuration");
            return;
        }
        if (!server.scene().calm() && server.dice().percent(2)) {
            // The connection breaks, and is up again for the next event.
            server.network().block(server.id(), (int) other, server.scene().now() + 1);
        }
        server.reachable(other)
                .filter(target ->
                        !target.machine().isZooKeeper() && !server.machine().isZooKeeper())
                .filter(target -> target.diskStalledUntil() <= server.scene().now())
                .ifPresent(target -> target.run(() -> target.peer().healer().receive(server.id(), frame)));
    }

    @Override
    public void connect(long other) {}

    @Override
    public void repeatVote() {}
}
