package dev.orca.server.replica;

import dev.orca.cad.EnsembleId;
import dev.orca.cad.Lineage;
import dev.orca.cad.Mode;
import dev.orca.cad.Roster;
import dev.orca.core.Connections;
import dev.orca.core.Self;
import dev.orca.core.wire.Farewell;
import dev.orca.core.wire.Hello;
import dev.orca.saucr.Standing;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What one role reads of its replica, and tells it. */
final class RoleSelf implements Self {
    private static final Logger LOG = LoggerFactory.getLogger(RoleSelf.class);

    private final Replica replica;
    private final Connections connections;
    private volatile long durableZxid;
    private @Nullable Mode logged;

    RoleSelf(Replica replica, Connections connections) {
        this.replica = replica;
        this.connections = connections;
    }

    @Override
    public Hello hello(boolean leads) {
        return replica.hello(leads);
    }

    @Override
    public Standing standing() {
        return replica.recovery().standing();
    }

    @Override
    public Roster roster() {
        return replica.roster().get();
    }

    @Override
    public void useRoster(Roster roster) {
        replica.roster().set(roster);
    }

    @Override
    public Lineage lineage() {
        return replica.lineage().get();
    }

    @Override
    public void nameEnsemble(EnsembleId id) {
        replica.lineage().name(id);
    }

    @Override
    public void durableThrough(long zxid) {
        if (zxid > durableZxid) {
            durableZxid = zxid;
        }
    }

    long durableZxid() {
        return durableZxid;
    }

    @Override
    public long floor() {
        return replica.knownFloor();
    }

    @Override
    public void raiseFloor(long zxid) {
        replica.floor().raise(zxid);
    }

    @Override
    public void borrowFrom(long witness) {
        Objects.requireNonNull(replica.healer()).borrower().planLoanFrom(witness);
    }

    @Override
    public void farewell(Farewell farewell) {
        replica.leases().farewell(farewell);
    }

    @Override
    public Connections connections() {
        return connections;
    }

    @Override
    public void showWaiting(@Nullable String reason) {
        replica.showWaiting(reason);
    }

    @Override
    public void showMode(Mode mode) {
        if (mode.equals(logged)) {
            return;
        }
        logged = mode;
        Mode configured = replica.config().mode();
        if (mode.equals(configured)) {
            LOG.info("Mode {} is in force", mode.name());
        } else {
            LOG.warn("Mode {} is in force, not {}: {}", mode.name(), configured.name(), Vitals.modeReason(replica));
        }
    }
}
