package dev.orca.simulator.machine;

import dev.orca.simulator.story.Dice;
import dev.orca.simulator.story.Knob;
import dev.orca.simulator.story.Step;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One run of a server, from its start to its death. */
public abstract class ServerProcess {
    /** Unwinds the event of a process that has died in a file call. */
    public static final class Death extends Error {
        private static final long serialVersionUID = 1;

        public Death() {
            super("the process has died", null, false, false);
        }
    }

    protected final Scene scene;
    protected final Dice dice;
    private final MachineClock clock;
    private final long diskNanos;
    private final long wakeNanos;

    private boolean alive = true;
    private long pausedUntil;

    // Of the thread whose event this is.
    private @Nullable Loop runningLoop;
    private long sleptNanos;
    private long busyNanos;

    protected ServerProcess(Scene scene, MachineClock clock, Dice dice) {
        this.scene = scene;
        this.clock = clock;
        this.dice = dice;
        this.diskNanos = 1000L * scene.setup().number(Knob.DISK_MICROS);
        this.wakeNanos = 1000L * scene.setup().number(Knob.WAKE_MICROS);
    }

    public static ServerProcess current() {
        return Objects.requireNonNull(Scene.current().running(), "no server is running");
    }

    /** Until when each file call hangs. */
    public abstract long diskStalledUntil();

    /** Something was thrown that no thread of the server caught, or that one only logged. */
    public abstract void thrown(Throwable cause);

    /** For checks. */
    protected abstract void afterEvent();

    /** Runs the action as one of this process's threads, now. It may be called from another's event. */
    public final void run(Runnable action) {
        ServerProcess caller = scene.running();
        Loop loop = runningLoop;
        long slept = sleptNanos;
        long busy = busyNanos;
        scene.setRunning(this);
        runningLoop = null;
        try {
            action.run();
        } catch (RuntimeException | Error e) {
            if (alive) {
                thrown(e);
            }
        } finally {
            scene.setRunning(caller);
            runningLoop = loop;
            sleptNanos = slept;
            busyNanos = busy;
        }
    }

    public final void later(long delayNanos, Runnable action) {
        scene.at(scene.soon() + delayNanos, this, action);
    }

    /** By this machine's monotonic clock. */
    public final void timer(long clockNanos, Runnable action) {
        timerAt(clock.nanos() + Math.min(clockNanos, Step.FOREVER), action);
    }

    private void timerAt(long due, Runnable action) {
        scene.at(scene.now() + clock.trueNanos(due - clock.nanos()), this, () -> {
            if (clock.nanos() >= due) {
                action.run();
            } else {
                timerAt(due, action);
            }
        });
    }

    /** Waits for a stalled disk first. */
    public final void onDisk(long delayNanos, Runnable action) {
        later(delayNanos, () -> {
            if (diskStalledUntil() > scene.now()) {
                onDisk(diskStalledUntil() - scene.now(), action);
            } else {
                action.run();
            }
        });
    }

    /** The running thread's clock moves on, and no other's does. */
    public final void sleep(long nanos) {
        sleptNanos += nanos;
        busyNanos += nanos;
    }

    /** The data is safe at once, but whatever the thread does next comes later. */
    public final void fsynced() {
        busyNanos += diskDelay() / 2;
    }

    public final long diskDelay() {
        return dice.nanos(20_000, scene.calm() ? 300_000 : diskNanos);
    }

    /** How long a thread takes to wake. */
    public final long wakeDelay() {
        return wakeNanos <= 1000 ? 0 : dice.nanos(0, scene.calm() ? 50_000 : wakeNanos);
    }

    public final long nanos() {
        return clock.nanos() + sleptNanos;
    }

    public final MachineClock clock() {
        return clock;
    }

    public final Dice dice() {
        return dice;
    }

    public final Scene scene() {
        return scene;
    }

    public final boolean isAlive() {
        return alive;
    }

    public final boolean isRunning() {
        return alive && pausedUntil <= scene.now();
    }

    public final void pauseUntil(long time) {
        pausedUntil = Math.max(pausedUntil, time);
    }

    protected final void die() {
        alive = false;
        clock.suspendUntil(scene.now());
    }

    final long pausedUntil() {
        return pausedUntil;
    }

    final boolean hasSlept() {
        return sleptNanos > 0;
    }

    final long busyNanos() {
        return busyNanos;
    }

    final @Nullable Loop runningLoop() {
        return runningLoop;
    }

    final void setRunningLoop(@Nullable Loop loop) {
        runningLoop = loop;
    }
}
