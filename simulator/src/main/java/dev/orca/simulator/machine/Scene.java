package dev.orca.simulator.machine;

import dev.orca.simulator.story.Bug;
import dev.orca.simulator.story.Cue;
import dev.orca.simulator.story.Dice;
import dev.orca.simulator.story.Invariant;
import dev.orca.simulator.story.Knob;
import dev.orca.simulator.story.Mark;
import dev.orca.simulator.story.Outcome;
import dev.orca.simulator.story.Setup;
import dev.orca.simulator.story.Story;
import java.util.EnumSet;
import java.util.Locale;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** What all parts of one schedule share: true time, the events to come, and the record of what has happened. */
public final class Scene {
    private static final ThreadLocal<Scene> OF_THREAD = new ThreadLocal<>();

    /** Events at the same time keep the order in which they were scheduled, also when a pause puts them off. */
    private record Event(long time, long order, @Nullable ServerProcess owner, Runnable action)
            implements Comparable<Event> {
        @Override
        public int compareTo(Event other) {
            return time == other.time ? Long.compare(order, other.order) : Long.compare(time, other.time);
        }
    }

    private final Story story;
    private final Bug bug;
    private final @Nullable Consumer<String> trace;
    private final long faultsEnd;
    private final PriorityQueue<Event> events = new PriorityQueue<>(128);
    private final Set<Mark> marks = EnumSet.noneOf(Mark.class);

    private ObjIntConsumer<Cue> onCue = (cue, server) -> {};
    private Outcome.@Nullable Violation violation;
    private @Nullable ServerProcess running;
    private long now;
    private long scheduled;
    private long executed;
    private long disturbedUntil;
    private int disturbances;
    private boolean finished;

    public Scene(Story story, Bug bug, @Nullable Consumer<String> trace) {
        this.story = story;
        this.bug = bug;
        this.trace = trace;
        this.faultsEnd = story.setup().number(Knob.UNTIL_MS) * Dice.MS;
    }

    /** The one that this thread is playing. */
    public static Scene current() {
        return OF_THREAD.get();
    }

    /** Runs events until one finishes the schedule or violates an invariant. */
    public Outcome play(long maxEvents) {
        OF_THREAD.set(this);
        try {
            while (!finished) {
                step(events.remove());
                if (executed > maxEvents) {
                    violated(Invariant.PROGRESS, "the servers spin: over " + maxEvents + " events");
                }
            }
        } finally {
            OF_THREAD.remove();
        }
        return new Outcome(story, executed, marks, violation);
    }

    private void step(Event event) {
        ServerProcess owner = event.owner();
        if (owner != null && !owner.isAlive()) {
            return;
        }
        if (owner != null && owner.pausedUntil() > event.time()) {
            events.add(new Event(owner.pausedUntil(), event.order(), owner, event.action()));
            return;
        }
        now = event.time();
        executed++;
        if (owner == null) {
            event.action().run();
        } else {
            owner.run(event.action());
            owner.afterEvent();
        }
    }

    public void at(long time, Runnable action) {
        at(time, null, action);
    }

    /** The event waits while its owner is paused, and dies with it. */
    public void at(long time, @Nullable ServerProcess owner, Runnable action) {
        events.add(new Event(Math.max(now, time), scheduled++, owner, action));
    }

    public long now() {
        return now;
    }

    /** The time for what the running thread does next, which comes after the fsyncs and sleeps of its event so far. */
    public long soon() {
        return running == null ? now : now + running.busyNanos();
    }

    public @Nullable ServerProcess running() {
        return running;
    }

    void setRunning(@Nullable ServerProcess process) {
        running = process;
    }

    public Story story() {
        return story;
    }

    public Setup setup() {
        return story.setup();
    }

    public Bug bug() {
        return bug;
    }

    public Dice dice(String part) {
        return new Dice(story.seed(), part);
    }

    public long faultsEnd() {
        return faultsEnd;
    }

    /** Whether the time for faults is over. All delays are short from then on. */
    public boolean calm() {
        return now >= faultsEnd;
    }

    /** A fault has effects until then. */
    public void disturb(long until) {
        disturbances++;
        disturbedUntil = Math.max(disturbedUntil, until);
    }

    public int disturbances() {
        return disturbances;
    }

    public long disturbedUntil() {
        return disturbedUntil;
    }

    public void onCue(ObjIntConsumer<Cue> listener) {
        onCue = listener;
    }

    public void cue(Cue cue, int server) {
        onCue.accept(cue, server);
    }

    public void mark(Mark mark) {
        marks.add(mark);
    }

    /** Ends the schedule after this event. It throws nothing, since the server's own code would catch that. */
    public void violated(Invariant invariant, String detail) {
        if (violation == null) {
            violation = new Outcome.Violation(invariant, now, detail);
            say("VIOLATION " + violation);
        }
        finish();
    }

    public void finish() {
        finished = true;
    }

    public boolean tracing() {
        return trace != null;
    }

    public void say(String text) {
        if (trace != null) {
            trace.accept(String.format(Locale.ROOT, "%9.3f ms  %s", (double) now / Dice.MS, text));
        }
    }
}
