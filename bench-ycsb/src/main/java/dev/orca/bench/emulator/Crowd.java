package dev.orca.bench.emulator;

import dev.orca.bench.system.Wait;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.EventExecutor;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** All the emulated observers, on a few event loops. One thread at a time steers them. */
public final class Crowd implements AutoCloseable {
    /** The parent of the sessions' ephemerals. */
    public static final String EPHEMERALS = "/members";

    /** Above every real server's id, as an observer's should be: it is then the one that opens the election connections. */
    public static final int FIRST_ID = 101;

    /** On loopback the sender pays for waking a reader. One loop that is awake already would spare the leader that. */
    private static final int LOOPS_FOR_A_CORE = 4;

    private static final long TIMER_MS = 50;

    /** ZooKeeper's {@code leader.maxConcurrentSnapSyncs}. */
    private static final int SNAPSHOTS_AT_ONCE = 10;

    private final EventLoopGroup loops;
    private final Register register;
    private final List<Observer> observers;
    private final AtomicLong lagNanos = new AtomicLong();
    private final List<ScheduledFuture<?>> readers = new ArrayList<>();
    private int started;

    /** None runs before {@link #gather}. */
    public Crowd(Venue venue, int size, int cores, Register register) {
        this.register = register;
        loops = new NioEventLoopGroup(
                Math.min(size, LOOPS_FOR_A_CORE * cores), new DefaultThreadFactory("emulator", true));
        observers = IntStream.range(0, size)
                .mapToObj(i -> new Observer(FIRST_ID + i, venue, loops.next(), register))
                .toList();
        loops.forEach(this::timeTimer);
    }

    /** Starts them a few at a time, as an operator would: each begins empty, and needs a snapshot. */
    public void gather(Duration patience) throws IOException, InterruptedException {
        while (started < observers.size()) {
            int next = Math.min(observers.size(), started + SNAPSHOTS_AT_ONCE);
            observers.subList(started, next).forEach(Observer::start);
            started = next;
            settle(patience);
        }
    }

    private void timeTimer(EventExecutor loop) {
        long due = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(TIMER_MS);
        var unused = loop.schedule(
                () -> {
                    lagNanos.accumulateAndGet(System.nanoTime() - due, Math::max);
                    if (!loop.isShuttingDown()) {
                        timeTimer(loop);
                    }
                },
                TIMER_MS,
                TimeUnit.MILLISECONDS);
    }

    /** The longest that a loop was late for a timer, since the last call. */
    public Duration takeLag() {
        return Duration.ofNanos(lagNanos.getAndSet(0));
    }

    public void openSessions(int each) {
        observers.forEach(observer -> observer.openSessions(each));
    }

    /** Each observer reads at this rate, whether or not its earlier reads are answered. */
    public void startReading(int perSecond) {
        long period = TimeUnit.SECONDS.toNanos(1) / perSecond;
        for (Observer observer : observers) {
            long phase = ThreadLocalRandom.current().nextLong(period);
            readers.add(observer.loop().scheduleAtFixedRate(observer::read, phase, period, TimeUnit.NANOSECONDS));
        }
    }

    public void stopReading() {
        readers.forEach(reader -> reader.cancel(false));
        readers.clear();
    }

    /** Closes every connection. Returns what lets the observers come back. */
    public Runnable cutOff() {
        CountDownLatch outage = new CountDownLatch(1);
        observers.forEach(observer -> observer.cutOff(outage));
        return outage::countDown;
    }

    /** Every client vanishes, and leaves its session to expire. */
    public void loseClients() {
        observers.forEach(Observer::loseClients);
    }

    /** Waits until each serves, has applied the register's newest value, and owes no client an answer. */
    public void settle(Duration patience) throws IOException, InterruptedException {
        try {
            Wait.until("the observers", patience, () -> unsettled().findAny().isEmpty());
        } catch (IOException e) {
            String trouble = unsettled()
                    .map(Observer::lastTrouble)
                    .filter(text -> !text.isEmpty())
                    .findFirst()
                    .map(text -> ", one after " + text)
                    .orElse("");
            throw new IOException(e.getMessage() + "; " + unsettled().count() + " are behind" + trouble, e);
        }
    }

    private Stream<Observer> unsettled() {
        return observers.subList(0, started).stream().filter(observer -> !observer.isSettled(register.written()));
    }

    public int liveSessions() {
        return observers.stream()
                .mapToInt(observer -> observer.residents().liveCount())
                .sum();
    }

    public int endedSessions() {
        return observers.stream()
                        .mapToInt(observer -> observer.residents().opened())
                        .sum()
                - liveSessions();
    }

    @Override
    public void close() {
        observers.forEach(Observer::stop);
        try {
            for (Observer observer : observers) {
                observer.awaitStop();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            loops.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
        }
    }
}
