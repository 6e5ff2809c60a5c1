package dev.orca.server.carry;

import dev.orca.core.Connections;
import dev.orca.server.lane.Clients;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.zookeeper.server.ServerCnxn;
import org.apache.zookeeper.server.ServerCnxnFactory;
import org.jspecify.annotations.Nullable;

/** Takes one server's connections from role to role. Owned by the core's loop, which is the same for all roles. */
public final class Carrier {
    /** Past this, or a tick if that is longer, a client is better off on another server. */
    private static final Duration HOLD_LIMIT = Duration.ofSeconds(2);

    private final BooleanSupplier stopping;

    private volatile @Nullable Carriage carriage;

    public Carrier(BooleanSupplier stopping) {
        this.stopping = stopping;
    }

    /** For the core of the role that has these clients. */
    public Connections connectionsOf(Supplier<Clients> clients, Duration tick) {
        return new Connections() {
            @Override
            public void hold(Consumer<List<Long>> onQuiet) {
                drop();
                Carriage next = new Carriage(clients.get(), Carrier.this::forget);
                carriage = next;
                next.hold(tick.compareTo(HOLD_LIMIT) > 0 ? tick : HOLD_LIMIT, onQuiet);
            }

            @Override
            public void carry(List<Long> sessions, long epoch) {
                Carriage held = carriage;
                if (held != null && held.isFrom(clients.get()) && !stopping.getAsBoolean()) {
                    held.carry(sessions, epoch);
                }
            }
        };
    }

    /** A role has opened its ports. From here on its end closes the carried connections too. */
    public void claimFor(Clients next) {
        Carriage carried = carriage;
        if (carried != null && !carried.isFrom(next)) {
            carriage = null;
            carried.claimFor(next);
        }
    }

    /** Closes all connections but the carried ones. Returns false, and closes none, if none is. Any thread may call this. */
    public boolean closeOthers(List<ServerCnxnFactory> ports) {
        Carriage current = carriage;
        Set<ServerCnxn> carried = current == null || stopping.getAsBoolean() ? Set.of() : current.carried();
        if (carried.isEmpty()) {
            return false;
        }
        for (ServerCnxnFactory port : ports) {
            for (ServerCnxn connection : port.getConnections()) {
                if (!carried.contains(connection)) {
                    HeldLane.close(connection);
                }
            }
        }
        return true;
    }

    private void drop() {
        Carriage last = carriage;
        if (last != null) {
            last.abandon();
        }
    }

    private void forget(Carriage over) {
        if (over.equals(carriage)) {
            carriage = null;
        }
    }
}
