package dev.orca.core.schedule;

import dev.orca.cad.ReadGate;
import dev.orca.core.Commit;
import dev.orca.core.Version;
import dev.orca.core.lane.Lane;
import dev.orca.core.lane.Lanes;
import dev.orca.core.lane.Update;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/** A client loop. Away from home it takes the core's updates late, unless a request makes it look. */
final class Loop implements Lane.Clients, Lanes.Away {
    private record Held(long reveals, Runnable reply) {}

    final Lane lane;
    final Counters counters;

    private final World world;
    private final boolean home;
    private final ReadGate gate;
    private final ArrayDeque<List<Update>> published = new ArrayDeque<>();
    private final List<Held> held = new ArrayList<>();

    private Counters.Values shown;
    private boolean closed;

    Loop(World world, Server server, int number, ReadGate gate) {
        this.world = world;
        this.home = number == Lane.HOME;
        this.gate = gate;
        this.counters = server.files.counters;
        this.shown = counters.version();
        this.lane = new Lane(number, gate, server, server, this);
    }

    void catchUp() {
        while (!closed && !published.isEmpty()) {
            lane.follow(published.remove());
        }
    }

    long valueOf(long session) {
        return (home ? counters.version() : shown).byKey().getOrDefault(Counters.keyOf(session), 0L);
    }

    /** Replies leave in order, once what they reveal is durable. */
    void reply(long reveals, Runnable reply) {
        gate.demand(reveals);
        held.add(new Held(reveals, reply));
        release();
    }

    @Override
    public void release() {
        while (!held.isEmpty() && held.get(0).reveals() <= gate.durable()) {
            world.at(world.now(), held.remove(0).reply());
        }
    }

    @Override
    public void publish(List<Update> batch) {
        published.add(batch);
        world.within(5000, this::catchUp);
    }

    @Override
    public void show(Version version) {
        shown = (Counters.Values) version;
    }

    @Override
    public void fireWatches(long zxid, Commit commit) {}

    @Override
    public boolean isFull() {
        return false;
    }

    void close() {
        closed = true;
    }
}
