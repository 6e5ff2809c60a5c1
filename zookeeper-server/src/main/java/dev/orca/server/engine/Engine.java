package dev.orca.server.engine;

import dev.orca.core.Host;
import dev.orca.core.Invariant;
import dev.orca.server.exit.Fatal;
import io.netty.channel.EventLoop;
import java.io.IOException;
import java.security.SecureRandom;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Owns one role of the core. Every event runs on its event loop, and one burst follows each round of them.
 *
 * <p>Code on that loop never takes the monitor of a {@code Leader} or a {@code ZooKeeperServer}: their holders stop it.
 */
public final class Engine implements Host {
    private static final Logger LOG = LoggerFactory.getLogger(Engine.class);
    private static final SecureRandom RANDOM = new SecureRandom();
    private static final long ANSWER_SECONDS = 2;
    private static final long LONGEST_CHAIN_NANOS = 1_000_000;

    /** An event. An exception ends the role. */
    public interface Step {
        void run() throws IOException;
    }

    private final EventLoop loop;
    private final Consumer<Throwable> onFailure;
    private final AtomicBoolean burstQueued = new AtomicBoolean();
    private final Runnable burstTask = this::runBurst;
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();

    /** Only {@link #stop} ever competes for it, so that the files are not closed under a step. */
    private final ReentrantLock fence = new ReentrantLock();

    private volatile boolean stopped;

    // Owned by the loop.
    private Step burst = () -> {};
    private long wantedAt = Long.MAX_VALUE;
    private long timerAt = Long.MAX_VALUE;

    /** Spent in bursts of which each has asked for the next. */
    private long chainNanos;

    public Engine(EventLoop loop, Consumer<Throwable> onFailure) {
        this.loop = loop;
        this.onFailure = onFailure;
    }

    public void start(Step eachBurst) {
        post(() -> {
            burst = eachBurst;
            wake();
        });
    }

    /** Runs the event on the loop: at once if this is its thread. Nothing runs once the role has ended. */
    public void execute(Step step) {
        if (loop.inEventLoop()) {
            run(step);
        } else {
            post(step);
        }
    }

    /** Runs the event after the work in hand. */
    public void post(Step step) {
        enqueue(() -> run(step));
    }

    /** Waits for an answer from the loop. Empty if the role has ended, or the loop is held up. */
    public <T> Optional<T> ask(Supplier<Optional<T>> question) {
        CompletableFuture<Optional<T>> answer = new CompletableFuture<>();
        Runnable task = () -> {
            run(() -> answer.complete(question.get()));
            answer.complete(Optional.empty());
        };
        if (stopped || loop.inEventLoop()) {
            task.run();
        } else {
            enqueue(task);
        }
        return answer.completeOnTimeout(Optional.empty(), ANSWER_SECONDS, TimeUnit.SECONDS)
                .join();
    }

    private void enqueue(Runnable task) {
        try {
            loop.execute(task);
        } catch (RejectedExecutionException e) {
            stop();
        }
    }

    private void run(Step step) {
        fence.lock();
        try {
            if (!stopped) {
                step.run();
                armTimer();
            }
        } catch (IOException | RuntimeException | Error e) {
            fail(e);
        } finally {
            fence.unlock();
        }
    }

    /** State may be half changed, so nothing more may be decided from it. Any thread may call this. */
    public void fail(Throwable cause) {
        boolean first = !stopped;
        stop();
        if (Fatal.exitIfOutOfMemory(cause) || first) {
            onFailure.accept(cause);
        }
    }

    /** Returns once no step runs, other than the caller's own. */
    public void stop() {
        stopped = true;
        fence.lock();
        try {
            ended.complete(true);
        } finally {
            fence.unlock();
        }
    }

    public boolean stopped() {
        return stopped;
    }

    public CompletableFuture<?> ended() {
        return ended;
    }

    public EventLoop loop() {
        return loop;
    }

    /** Any thread may call this. */
    @Override
    public void wake() {
        if (!burstQueued.get() && burstQueued.compareAndSet(false, true)) {
            enqueue(burstTask);
        }
    }

    private void runBurst() {
        if (chainNanos > LONGEST_CHAIN_NANOS && !loop.isShuttingDown()) {
            // Netty runs 64 tasks before it looks at the time, but reads its sockets before a timer.
            chainNanos = 0;
            var unused = loop.schedule(burstTask, 0, TimeUnit.NANOSECONDS);
            return;
        }
        burstQueued.set(false);
        long start = nanos();
        run(burst);
        chainNanos = burstQueued.get() ? chainNanos + nanos() - start : 0;
    }

    @Override
    public void wakeBy(long nanos) {
        Invariant.check(loop.inEventLoop(), "only its loop runs the core");
        wantedAt = Math.min(wantedAt, nanos);
    }

    /** Only the earliest is kept, since each burst says again what it waits for. */
    private void armTimer() {
        long time = wantedAt;
        wantedAt = Long.MAX_VALUE;
        if (time < timerAt && !loop.isShuttingDown()) {
            timerAt = time;
            var unused = loop.schedule(() -> timerFired(time), time - nanos(), TimeUnit.NANOSECONDS);
        }
    }

    private void timerFired(long time) {
        if (timerAt == time) {
            timerAt = Long.MAX_VALUE;
            run(burst);
        }
    }

    @Override
    public long nanos() {
        return Clock.now();
    }

    @Override
    public long wallMillis() {
        return System.currentTimeMillis();
    }

    @Override
    public long random() {
        return RANDOM.nextLong();
    }

    @Override
    public void info(String line) {
        LOG.info("{}", line);
    }

    @Override
    public void warn(String line) {
        LOG.warn("{}", line);
    }
}
