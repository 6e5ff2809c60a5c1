package dev.orca.simulator.machine;

import io.netty.channel.AbstractEventLoop;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelPromise;
import io.netty.util.concurrent.Future;
import io.netty.util.concurrent.ScheduledFuture;
import java.util.ArrayDeque;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** As much of an event loop as the server uses. Its tasks keep their order, and other loops run between them. */
@SuppressWarnings("NullAway") // The server never looks at the future of what it schedules.
public final class Loop extends AbstractEventLoop {
    private static final int TASKS_IN_A_TURN = 32;
    /** Time must pass even for a loop that never runs out of tasks. */
    private static final long TURN_NANOS = 20_000;

    private final ServerProcess process;
    private final int number;
    private final ArrayDeque<Runnable> tasks = new ArrayDeque<>();
    private final Runnable turn = this::turn;
    private boolean due;
    private long stalledUntil;

    public Loop(ServerProcess process, int number) {
        this.process = process;
        this.number = number;
    }

    @Override
    public void execute(Runnable task) {
        if (process.hasSlept()) {
            // The loop must not wait with the sender.
            process.later(0, () -> deliver(task));
            return;
        }
        tasks.add(task);
        if (!due) {
            due = true;
            process.later(process.wakeDelay(), turn);
        }
    }

    /** The same from an event of this process that has nothing else to do, which spares a second one. */
    public void deliver(Runnable task) {
        tasks.add(task);
        if (!due) {
            due = true;
            long delay = process.wakeDelay();
            if (delay == 0) {
                turn();
            } else {
                process.later(delay, turn);
            }
        }
    }

    public void stallUntil(long time) {
        stalledUntil = time;
    }

    private void turn() {
        if (stalledUntil > process.scene().now()) {
            process.scene().at(stalledUntil, process, turn);
            return;
        }
        process.setRunningLoop(this);
        int left = process.wakeDelay() == 0 ? TASKS_IN_A_TURN : process.dice().between(1, 4);
        while (left-- > 0 && !tasks.isEmpty()) {
            tasks.remove().run();
        }
        process.setRunningLoop(null);
        due = !tasks.isEmpty();
        if (due) {
            process.later(TURN_NANOS, turn);
        }
    }

    @Override
    public boolean inEventLoop() {
        return equals(process.runningLoop());
    }

    @Override
    public boolean inEventLoop(Thread thread) {
        return inEventLoop();
    }

    @Override
    public ScheduledFuture<?> schedule(Runnable task, long delay, TimeUnit unit) {
        process.timer(unit.toNanos(delay), () -> deliver(task));
        return null;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored")
    public ScheduledFuture<?> scheduleWithFixedDelay(Runnable task, long first, long delay, TimeUnit unit) {
        return schedule(
                () -> {
                    task.run();
                    scheduleWithFixedDelay(task, delay, delay, unit);
                },
                first,
                unit);
    }

    /** The server keeps loops in hash tables, whose order must not depend on addresses. */
    @Override
    public int hashCode() {
        return number;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other == this;
    }

    @Override
    public boolean isShuttingDown() {
        return false;
    }

    @Override
    public boolean isShutdown() {
        return false;
    }

    @Override
    public boolean isTerminated() {
        return false;
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Future<?> shutdownGracefully(long quietPeriod, long timeout, TimeUnit unit) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Future<?> terminationFuture() {
        throw new UnsupportedOperationException();
    }

    @Override
    @Deprecated
    public void shutdown() {
        throw new UnsupportedOperationException();
    }

    @Override
    public ChannelFuture register(Channel channel) {
        throw new UnsupportedOperationException();
    }

    @Override
    public ChannelFuture register(ChannelPromise promise) {
        throw new UnsupportedOperationException();
    }

    @Override
    @Deprecated
    public ChannelFuture register(Channel channel, ChannelPromise promise) {
        throw new UnsupportedOperationException();
    }
}
