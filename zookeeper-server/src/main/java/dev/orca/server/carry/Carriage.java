package dev.orca.server.carry;

import dev.orca.core.role.Claim;
import dev.orca.server.lane.Clients;
import dev.orca.server.lane.LaneView;
import dev.orca.server.link.Limits;
import dev.orca.server.tree.MissedChanges;
import io.netty.channel.EventLoop;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.zookeeper.server.OrcaTree;
import org.apache.zookeeper.server.ServerCnxn;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One server's connections in one handover. Owned by the core's loop. */
final class Carriage {
    private static final Logger LOG = LoggerFactory.getLogger(Carriage.class);

    /** They are named in one packet. */
    private static final int MAX_SESSIONS = Limits.MAX_DATA_BYTES / Long.BYTES;

    /** Where the old role left the connections. */
    private record Departure(long epoch, long zxid, List<Long> sessions, OrcaTree tree, MissedChanges missed) {}

    private final Clients from;
    private final Consumer<Carriage> onAbandoned;
    private final Map<EventLoop, HeldLane> lanes = new LinkedHashMap<>();
    private final Map<Long, ServerCnxn> quiet = new TreeMap<>();

    private int quietLanes;
    private boolean over;
    private @Nullable Departure departure;
    private volatile Set<ServerCnxn> carried = Set.of();

    Carriage(Clients from, Consumer<Carriage> onAbandoned) {
        this.from = from;
        this.onAbandoned = onAbandoned;
    }

    boolean isFrom(Clients role) {
        return from.equals(role);
    }

    /** Any thread may ask. */
    Set<ServerCnxn> carried() {
        return carried;
    }

    void hold(Duration limit, Consumer<List<Long>> onQuiet) {
        var unused = from.context().engine().loop().schedule(this::abandon, limit.toNanos(), TimeUnit.NANOSECONDS);
        for (LaneView lane : from.views()) {
            lanes.put(lane.loop(), new HeldLane(from, lane));
        }
        lanes.forEach((loop, lane) -> loop.execute(() ->
                lane.hold(found -> from.context().engine().post(() -> laneIsQuiet(found, onQuiet)))));
    }

    private void laneIsQuiet(List<ServerCnxn> found, Consumer<List<Long>> onQuiet) {
        found.forEach(connection -> quiet.put(connection.getSessionId(), connection));
        if (++quietLanes == lanes.size()) {
            onQuiet.accept(quiet.keySet().stream().limit(MAX_SESSIONS).toList());
        }
    }

    /** Each lane gives up the watches at the very point in the core's stream from which the changes are noted. */
    void carry(List<Long> sessions, long epoch) {
        if (over || departure != null || sessions.isEmpty()) {
            return;
        }
        OrcaTree tree = from.context().database().tree();
        Set<ServerCnxn> chosen = connectionsOf(sessions);
        departure = new Departure(epoch, tree.lastProcessedZxid, sessions, tree, tree.noteChanges());
        carried = chosen;
        from.onEachLane(lane -> heldOn(lane).park(chosen));
    }

    void claimFor(Clients next) {
        Departure left = departure;
        if (left == null || over || next.ports().isEmpty()) {
            abandon();
            return;
        }
        next.context()
                .role()
                .get()
                .claim(new Claim(left.epoch(), left.zxid(), left.sessions(), granted -> arrive(left, next, granted)));
    }

    private void arrive(Departure left, Clients next, List<Long> granted) {
        // A truncation, a snapshot, a restore and a repair each make a new tree, by no change that fires a watch.
        boolean sameTree = left.tree().equals(next.context().database().tree());
        if (over || granted.isEmpty() || !sameTree || !left.missed().isComplete()) {
            abandon();
            return;
        }
        over = true;
        left.tree().stopNoting(left.missed());
        LOG.info("Carried {} of {} quiet connections through the handover", granted.size(), quiet.size());
        Set<ServerCnxn> chosen = connectionsOf(granted);
        next.onEachLane(lane -> heldOn(lane).goOn(chosen, left.missed(), next, lane));
    }

    /** Closes the connections that are still held. */
    void abandon() {
        if (!over && departure != null) {
            LOG.info("Closing the {} connections that were to be carried through the handover", carried.size());
            departure.tree().stopNoting(departure.missed());
        }
        over = true;
        onAbandoned.accept(this);
        lanes.forEach((loop, lane) -> loop.execute(lane::closeHeld));
    }

    private Set<ServerCnxn> connectionsOf(List<Long> sessions) {
        Set<ServerCnxn> connections = new HashSet<>();
        sessions.stream().map(quiet::get).filter(Objects::nonNull).forEach(connections::add);
        return connections;
    }

    private HeldLane heldOn(LaneView lane) {
        return Objects.requireNonNull(lanes.get(lane.loop()), "every role has the same loops");
    }
}
