package dev.orca.faults.simulation;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One schedule: its servers, true time, and the events still to come. */
final class World {
    final Dice dice;
    final Setup setup;
    final Entry genesis;
    final Network network;
    final Oracle oracle;
    final Workload workload;
    final Nemesis nemesis;
    final List<Machine> machines = new ArrayList<>();

    private final long seed;
    private final Bug bug;
    private final @Nullable Consumer<String> trace;
    private final PriorityQueue<Event> events = new PriorityQueue<>(64);
    private final Set<Mark> marks = EnumSet.noneOf(Mark.class);
    private long now;
    private long scheduled;
    private long executed;
    private long disturbedUntil;
    private boolean finished;

    /** Events at the same time keep the order in which they were scheduled, also when a pause puts them off. */
    private record Event(long time, long order, @Nullable Role owner, Runnable action) implements Comparable<Event> {
        @Override
        public int compareTo(Event other) {
            return time == other.time ? Long.compare(order, other.order) : Long.compare(time, other.time);
        }
    }

    World(long seed, Bug bug, @Nullable Consumer<String> trace) {
        this.seed = seed;
        this.bug = bug;
        this.trace = trace;
        this.dice = new Dice(seed);
        this.setup = Setup.draw(dice, bug);
        this.disturbedUntil = setup.faultsEndNanos();
        this.genesis = new Entry(Membership.initial(
                LongStream.rangeClosed(1, setup.voters()).boxed().collect(Collectors.toSet())));
        this.network = new Network(this);
        this.oracle = new Oracle(this);
        this.workload = new Workload(this);
        this.nemesis = new Nemesis(this, workload);
        for (int id = 1; id <= setup.servers(); id++) {
            machines.add(new Machine(this, id));
        }
    }

    Outcome run() {
        if (tracing()) {
            say(setup.toString());
        }
        machines.forEach(Machine::start);
        workload.plan();
        nemesis.plan();
        at(setup.faultsEndNanos(), new Aftermath(this, workload)::begin);
        Invariant.Violation violation = null;
        try {
            while (!finished) {
                step(events.remove());
            }
        } catch (Invariant.Violation found) {
            violation = found;
        } catch (RuntimeException thrown) {
            violation = Invariant.NO_EXCEPTION.violated(
                    thrown + " at " + Stream.of(thrown.getStackTrace()).limit(3).toList());
        }
        return new Outcome(seed, executed, now, marks, violation);
    }

    private void step(Event event) {
        Role owner = event.owner();
        if (owner != null && owner.ended()) {
            return;
        }
        if (owner != null && owner.machine.pausedUntil > event.time()) {
            events.add(new Event(owner.machine.pausedUntil, event.order(), owner, event.action()));
            return;
        }
        now = event.time();
        executed++;
        event.action().run();
        oracle.check();
    }

    void at(long time, Runnable action) {
        at(time, null, action);
    }

    void at(long time, @Nullable Role owner, Runnable action) {
        events.add(new Event(time, scheduled++, owner, action));
    }

    Machine machine(long id) {
        return machines.get((int) id - 1);
    }

    long now() {
        return now;
    }

    /** Whether the time for faults is over. */
    boolean calm() {
        return now >= setup.faultsEndNanos();
    }

    /** A message or a flush from the time of faults is under way until then. */
    void disturbedUntil(long time) {
        disturbedUntil = Math.max(disturbedUntil, time);
    }

    boolean undisturbed() {
        return now > disturbedUntil;
    }

    void finish() {
        finished = true;
    }

    boolean planted(Bug candidate) {
        return bug == candidate;
    }

    void mark(Mark mark) {
        marks.add(mark);
    }

    boolean tracing() {
        return trace != null;
    }

    void say(String text) {
        if (trace != null) {
            trace.accept(String.format(Locale.ROOT, "%9.3f ms  %s", (double) now / Dice.MS, text));
        }
    }
}
