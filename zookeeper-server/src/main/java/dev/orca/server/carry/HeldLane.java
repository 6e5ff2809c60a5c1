package dev.orca.server.carry;

import dev.orca.core.Connections;
import dev.orca.server.engine.Clock;
import dev.orca.server.lane.Clients;
import dev.orca.server.lane.LaneView;
import dev.orca.server.request.OutputGate;
import dev.orca.server.request.Portable;
import dev.orca.server.tree.MissedChanges;
import dev.orca.server.tree.Watches;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.zookeeper.server.ServerCnxn;
import org.apache.zookeeper.server.ServerCnxn.DisconnectReason;
import org.apache.zookeeper.server.ServerCnxnFactory;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The held connections of one loop, and between roles their watches. Owned by that loop. */
final class HeldLane {
    private static final Logger LOG = LoggerFactory.getLogger(HeldLane.class);
    private static final long LOOK_NANOS = 500_000;

    private final Clients from;
    private final LaneView lane;
    private final Map<ServerCnxn, Portable> held = new LinkedHashMap<>();

    /** Out of every lane's tables, where a sync would fire them with no gate to hold their events back. */
    private @Nullable Watches parked;

    HeldLane(Clients from, LaneView lane) {
        this.from = from;
        this.lane = lane;
    }

    /** @param onQuiet is given the connections that have nothing in flight, once all are so or the time is up */
    void hold(Consumer<List<ServerCnxn>> onQuiet) {
        if (lane.tree().watches().canMove()) {
            for (ServerCnxnFactory port : from.ports()) {
                port.getConnections().forEach(this::holdIfOwn);
            }
        }
        awaitQuiet(new ArrayList<>(held.keySet()), Clock.now() + Connections.QUIET_WITHIN.toNanos(), onQuiet);
    }

    private void holdIfOwn(ServerCnxn connection) {
        if (connection instanceof Portable portable
                && lane.outputs().equals(portable.outputs())
                && portable.connection().hold()) {
            held.put(connection, portable);
        }
    }

    private void awaitQuiet(List<ServerCnxn> busy, long deadline, Consumer<List<ServerCnxn>> onQuiet) {
        busy.removeIf(connection -> connection.isStale() || isQuiet(connection));
        if (busy.isEmpty() || Clock.now() >= deadline) {
            // A request that waits in ZooKeeper's throttler is on no lane yet, and not every kind is counted.
            onQuiet.accept(
                    from.hasThrottled()
                            ? List.of()
                            : held.keySet().stream().filter(this::isQuiet).toList());
        } else {
            var unused =
                    lane.loop().schedule(() -> awaitQuiet(busy, deadline, onQuiet), LOOK_NANOS, TimeUnit.NANOSECONDS);
        }
    }

    private boolean isQuiet(ServerCnxn connection) {
        return !connection.isStale() && !lane.lane().hasUnanswered(connection);
    }

    void park(Set<ServerCnxn> carried) {
        Watches aside = Watches.empty();
        held.keySet().stream()
                .filter(carried::contains)
                .forEach(connection -> lane.tree().watches().move(connection, aside));
        parked = aside;
    }

    /** The next lane must have fired the last of the missed changes for its own connections, and none after it. */
    void goOn(Set<ServerCnxn> granted, MissedChanges missed, Clients next, LaneView nextLane) {
        Watches aside = parked;
        if (aside == null) {
            closeHeld();
            return;
        }
        OutputGate gate = nextLane.outputs();
        gate.release();
        List<ServerCnxn> goingOn = new ArrayList<>();
        for (Map.Entry<ServerCnxn, Portable> entry : held.entrySet()) {
            if (granted.contains(entry.getKey())
                    && entry.getValue().connection().goOnBehind(gate)) {
                entry.getValue().bindTo(next.context().server(), gate);
                goingOn.add(entry.getKey());
            }
        }
        goingOn.forEach(held::remove);
        closeHeld();
        // Requests that were put off run in later tasks, and so behind these events.
        missed.fire(aside, nextLane.tree().live());
        goingOn.forEach(connection -> aside.move(connection, nextLane.tree().watches()));
    }

    /** One that fails must not keep the others open. */
    static void close(ServerCnxn connection) {
        try {
            connection.close(DisconnectReason.SERVER_SHUTDOWN);
        } catch (RuntimeException e) {
            LOG.warn("Could not close the connection of session 0x{}", Long.toHexString(connection.getSessionId()), e);
        }
    }

    void closeHeld() {
        held.keySet().forEach(HeldLane::close);
        held.clear();
        parked = null;
    }
}
