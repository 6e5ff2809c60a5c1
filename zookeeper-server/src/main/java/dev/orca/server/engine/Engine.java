package dev.orca.server.engine;

import dev.orca.server.exit.Fatal;
import io.netty.channel.EventLoop;
import java.io.IOException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * The lock that guards all of a role's state, and the <em>burst</em> that follows events.
 *
 * <p>Whichever thread has an event handles it under the lock, and only queues output. The event loop then runs one
 * burst for all events of its round: one log write, one decision, one write to each socket. Batches so grow with load,
 * and cost no delay without it.
 *
 * <p>Code under this lock never takes the monitor of a {@code Leader} or a {@code ZooKeeperServer}: their holders call
 * in here.
 */
public final class Engine {
    /** Work under the lock. An exception ends the role. */
    public interface Step {
        void run() throws IOException;
    }

    private final ReentrantLock lock = new ReentrantLock();
    private final Condition burstDone = lock.newCondition();
    private final AtomicBoolean burstQueued = new AtomicBoolean();
    private final EventLoop loop;
    private final Consumer<Throwable> onFailure;
    private final Runnable burstTask = this::runBurst;

    private Step[] burst = {};
    private volatile boolean stopped;
    private long timerAt = Long.MAX_VALUE;

    Engine(EventLoop loop, Consumer<Throwable> onFailure) {
        this.loop = loop;
        this.onFailure = onFailure;
    }

    /**
     * Each burst runs these in order. Kept apart, they are also compiled apart: a rare branch, such as the start of a
     * snapshot, then costs the machine code of one phase and not of the whole request path.
     */
    public void start(Step... phases) {
        run(() -> burst = phases);
        wake();
    }

    /** Runs the step, unless the role has ended. */
    public void run(Step step) {
        lock.lock();
        try {
            if (!stopped) {
                step.run();
            }
        } catch (IOException | RuntimeException | Error e) {
            // State may be half changed, so nothing more may be decided from it.
            stop();
            Fatal.exitIfOutOfMemory(e);
            onFailure.accept(e);
        } finally {
            lock.unlock();
        }
    }

    /** Reads or changes state from outside, whether or not the role has ended. */
    public <T> T call(Supplier<T> step) {
        lock.lock();
        try {
            return step.get();
        } finally {
            lock.unlock();
        }
    }

    /** Asks for a burst. Any thread may call this. */
    public void wake() {
        if (!burstQueued.get() && burstQueued.compareAndSet(false, true)) {
            try {
                loop.execute(burstTask);
            } catch (RejectedExecutionException e) {
                stop();
            }
        }
    }

    /** Makes sure of a burst by this time. Call it under the lock. */
    public void wakeBy(long time, long now) {
        if (time < timerAt && !loop.isShuttingDown()) {
            timerAt = time;
            var unused = loop.schedule(() -> timerFired(time), time - now, TimeUnit.NANOSECONDS);
        }
    }

    /** Waits for a condition on the role's state. Returns false if the time runs out or the role ends first. */
    public boolean await(BooleanSupplier condition, long millis) throws InterruptedException {
        lock.lock();
        try {
            long left = TimeUnit.MILLISECONDS.toNanos(millis);
            while (!stopped && left > 0 && !condition.getAsBoolean()) {
                left = burstDone.awaitNanos(left);
            }
            return !stopped && condition.getAsBoolean();
        } finally {
            lock.unlock();
        }
    }

    public void stop() {
        lock.lock();
        try {
            stopped = true;
            burstDone.signalAll();
        } finally {
            lock.unlock();
        }
    }

    public boolean stopped() {
        return stopped;
    }

    public boolean heldByThisThread() {
        return lock.isHeldByCurrentThread();
    }

    public EventLoop loop() {
        return loop;
    }

    private void timerFired(long time) {
        run(() -> {
            if (timerAt == time) {
                timerAt = Long.MAX_VALUE;
                wake();
            }
        });
    }

    private void runBurst() {
        burstQueued.set(false);
        run(() -> {
            for (Step phase : burst) {
                phase.run();
            }
            burstDone.signalAll();
        });
    }
}
