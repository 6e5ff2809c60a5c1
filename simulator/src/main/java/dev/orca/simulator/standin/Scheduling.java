package dev.orca.simulator.standin;

import dev.orca.server.engine.Worker;
import dev.orca.simulator.load.StandsIn;
import dev.orca.simulator.machine.ServerProcess;
import dev.orca.simulator.machine.SimulatedWorker;
import dev.orca.simulator.server.RunningServer;
import dev.orca.simulator.story.Cue;
import dev.orca.simulator.story.Dice;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.zookeeper.server.RequestThrottler;
import org.apache.zookeeper.server.SessionTrackerImpl;
import org.jspecify.annotations.Nullable;

/** Threads, as events. */
public final class Scheduling {
    /** Leaves a loop that keeps nothing on its stack, which can so be entered again. */
    private static final class Yield extends Error {
        private static final long serialVersionUID = 1;

        private final long millis;

        Yield(long millis) {
            super(null, null, false, false);
            this.millis = millis;
        }
    }

    private Scheduling() {}

    /** An fsync of the log is late before it is done, since that is when entries are at risk. */
    @StandsIn("Threads.repeat")
    public static Worker repeat(String name, long firstRestNanos, Worker.Round round) {
        ServerProcess process = ServerProcess.current();
        return new SimulatedWorker(
                process, name.equals("orca-flusher") ? process::diskDelay : process::wakeDelay, firstRestNanos, round);
    }

    @StandsIn("Threads.once")
    public static void once(String name, Runnable work) {
        RunningServer server = RunningServer.current();
        server.onDisk(server.dice().percent(50) ? server.wakeDelay() : server.diskDelay(), work);
        if (name.equals("orca-snapshot")) {
            server.scene().cue(Cue.SNAPSHOT, server.id());
        }
    }

    /** A frozen volume can still be read. */
    @StandsIn("Chores.aside")
    public static void aside(Runnable work) {
        ServerProcess process = ServerProcess.current();
        process.later(process.diskDelay(), work);
    }

    @StandsIn(value = "BlockingQueue.add", in = "Chores")
    public static <T> boolean addChore(BlockingQueue<T> chores, T chore) {
        RunningServer.current().choreAdded();
        return chores.add(chore);
    }

    /** Each chore is announced, so there is nothing to wait for. */
    @StandsIn(value = "BlockingQueue.poll", in = "Chores")
    public static <T> @Nullable T nextChore(BlockingQueue<T> chores, long wait, TimeUnit unit) {
        return chores.poll();
    }

    @StandsIn(value = "Executor.execute", in = "Patrol.makeOnWorker")
    public static void makeReply(Executor workers, Runnable work) {
        aside(work);
    }

    @StandsIn(value = "CompletableFuture.runAsync", in = "Tenure")
    public static CompletableFuture<Void> runAtOnce(Runnable work, Executor unused) {
        work.run();
        return CompletableFuture.allOf();
    }

    /** For the two threads that someone waits for with a timeout, and that wait for the disk. */
    @StandsIn("ThreadPoolExecutor.execute")
    public static void runUnlessStalled(ThreadPoolExecutor unused, Runnable work) {
        ServerProcess process = ServerProcess.current();
        if (process.diskStalledUntil() <= process.scene().now()) {
            work.run();
        }
    }

    @StandsIn(value = "CompletableFuture.get", in = "Exchanges")
    public static <T> T answer(Future<T> answer, long wait, TimeUnit unit)
            throws InterruptedException, ExecutionException, TimeoutException {
        if (!answer.isDone()) {
            ServerProcess.current().sleep(unit.toNanos(Math.max(0, wait)));
            throw new TimeoutException();
        }
        return answer.get();
    }

    @StandsIn(value = "FutureTask.get", in = "TimedWrite")
    public static <T> T written(Future<T> write, long wait, TimeUnit unit)
            throws InterruptedException, ExecutionException, TimeoutException {
        // It has to stay well within initLimit, and ticks are a tenth of their usual length here.
        return answer(write, wait / 10, unit);
    }

    @StandsIn(value = "Thread.interrupt", in = "ElectionGate")
    public static void voidRound(Thread unused) {
        RunningServer.current().roundVoided();
    }

    @StandsIn("SessionTrackerImpl.start")
    public static void expireSessions(SessionTrackerImpl tracker) {
        ServerProcess.current().later(0, () -> track(tracker));
    }

    private static void track(Runnable tracker) {
        try {
            tracker.run();
        } catch (Yield sleep) {
            ServerProcess.current().timer(sleep.millis * Dice.MS, () -> track(tracker));
        }
    }

    @StandsIn(value = "Thread.sleep", in = "SessionTrackerImpl")
    @SuppressWarnings("DoNotCallSuggester")
    public static void awaitExpiry(long millis) {
        throw new Yield(millis);
    }

    /** Requests pass it by while it has no limit. */
    @StandsIn("RequestThrottler.start")
    public static void startThrottler(RequestThrottler unused) {}

    @StandsIn(value = "Timer.new", in = "ContainerManager")
    public static @Nullable Timer noTimer(String name, boolean daemon) {
        return null;
    }

    @StandsIn(value = "Timer.scheduleAtFixedRate", in = "ContainerManager")
    public static void schedule(@Nullable Timer unused, TimerTask task, long firstMillis, long periodMillis) {
        RunningServer.current().repeat(task, periodMillis * Dice.MS);
    }

    @StandsIn(value = "Timer.cancel", in = "ContainerManager")
    public static void cancel(@Nullable Timer unused) {
        RunningServer.current().repeat(null, 0);
    }
}
