package dev.orca.bench.emulator;

import dev.orca.cad.EnsembleId;
import dev.orca.cad.Lineage;
import dev.orca.cad.Mode;
import dev.orca.cad.Roster;
import dev.orca.core.Connections;
import dev.orca.core.Self;
import dev.orca.core.wire.Farewell;
import dev.orca.core.wire.Hello;
import dev.orca.saucr.Standing;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What an emulated observer keeps from role to role, all of it in memory. */
final class HollowSelf implements Self, Connections {
    private final Mode mode;
    private Roster roster = Roster.EMPTY;
    private Lineage lineage = Lineage.NONE;
    private long acceptedEpoch;
    private long currentEpoch;

    HollowSelf(Mode mode) {
        this.mode = mode;
    }

    long acceptedEpoch() {
        return acceptedEpoch;
    }

    void promise(long epoch) {
        acceptedEpoch = epoch;
    }

    long currentEpoch() {
        return currentEpoch;
    }

    void enter(long epoch) {
        currentEpoch = epoch;
    }

    void join(Lineage leader) {
        lineage = lineage.joining(leader).joined(leader);
    }

    @Override
    public Hello hello(boolean leads) {
        return new Hello(
                mode,
                standing(),
                false,
                false,
                0,
                roster,
                Optional.of(lineage),
                0,
                true,
                Optional.empty(),
                OptionalLong.of(floor()),
                Optional.empty());
    }

    @Override
    public Standing standing() {
        return Standing.INTACT;
    }

    @Override
    public Roster roster() {
        return roster;
    }

    @Override
    public void useRoster(Roster next) {
        roster = next;
    }

    @Override
    public Lineage lineage() {
        return lineage;
    }

    @Override
    public void nameEnsemble(EnsembleId id) {
        lineage = lineage.withId(id);
    }

    @Override
    public void durableThrough(long zxid) {}

    @Override
    public long floor() {
        return 0;
    }

    @Override
    public void raiseFloor(long zxid) {}

    @Override
    public void borrowFrom(long witness) {}

    @Override
    public void farewell(Farewell farewell) {}

    @Override
    public Connections connections() {
        return this;
    }

    @Override
    public void showWaiting(@Nullable String reason) {}

    @Override
    public void showMode(Mode inForce) {}

    @Override
    public void hold(Consumer<List<Long>> onQuiet) {
        onQuiet.accept(List.of());
    }

    @Override
    public void carry(List<Long> sessions, long epoch) {}
}
