package dev.orca.faults.workload;

import dev.orca.faults.history.Event;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs each client of some workloads on a thread of its own, through every failure, until closed. */
public final class Clients implements AutoCloseable {
    /** Outlasts an election, and is short enough for a dead holder's lock to pass on within a sequence. */
    private static final Duration SESSION_TIMEOUT = Duration.ofSeconds(6);

    private static final int RETRY_MILLIS = 40;
    private static final int PACE_FACTOR = 8;

    private final Scene scene;
    private final boolean leaderOnly;
    private final List<Thread> threads = new ArrayList<>();
    private final Map<Thread, Link> links = new ConcurrentHashMap<>();
    private final CountDownLatch closing = new CountDownLatch(1);
    private final AtomicReference<@Nullable RuntimeException> failure = new AtomicReference<>();
    private volatile boolean hurried;

    private Clients(Scene scene, boolean leaderOnly) {
        this.scene = scene;
        this.leaderOnly = leaderOnly;
    }

    public static Clients start(Scene scene, Collection<Workload> workloads, boolean leaderOnly) {
        Clients clients = new Clients(scene, leaderOnly);
        for (Workload workload : workloads) {
            for (Role role : workload.roles(scene.servers.count())) {
                Thread thread = new Thread(() -> clients.play(role), "faults-client-" + clients.threads.size());
                thread.setDaemon(true);
                thread.setUncaughtExceptionHandler(
                        (dead, cause) -> clients.failure.set(new IllegalStateException("a client failed", cause)));
                clients.threads.add(thread);
            }
        }
        clients.threads.forEach(Thread::start);
        return clients;
    }

    /** The load is light to save processor time, but a crash should find requests in flight. */
    public void hurry(boolean on) {
        hurried = on;
    }

    /** Returns once every request has its answer or has lost its connection. One that outlasts the patience is a stall. */
    @Override
    public void close() {
        closing.countDown();
        long deadlineNanos = System.nanoTime() + scene.patience.toNanos();
        try {
            for (Thread thread : threads) {
                TimeUnit.NANOSECONDS.timedJoin(thread, deadlineNanos - System.nanoTime());
            }
            links.forEach(this::abandonIfStuck);
            for (Thread thread : threads) {
                thread.join();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        RuntimeException cause = failure.get();
        if (cause != null) {
            throw cause;
        }
    }

    private void abandonIfStuck(Thread client, Link link) {
        if (client.isAlive()) {
            String what = "server " + link.server() + " never answered a request of session " + link.session;
            scene.recorder.event(Event.Type.STALL, link.server(), what);
            link.abandon();
        }
    }

    private void play(Role role) {
        try {
            do {
                int first = choose(role);
                if (first != 0 && scene.servers.serving(first)) {
                    playSession(role, first);
                }
            } while (rest(RETRY_MILLIS));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void playSession(Role role, int first) throws InterruptedException {
        boolean roams = role.server() == Role.ROAMS && !leaderOnly;
        try (Link link = new Link(scene, () -> roams ? choose(role) : first, roams, SESSION_TIMEOUT)) {
            links.put(Thread.currentThread(), link);
            // A server drops its connections when its role changes, so one look after connecting is enough.
            if (!link.awaitConnection(SESSION_TIMEOUT) || (leaderOnly && !scene.servers.confirmLeader(first))) {
                return;
            }
            Client client = role.client().apply(new Session(scene, link));
            while (rest(pauseMillis(role)) && !link.ended()) {
                if (link.connected()) {
                    client.round();
                }
            }
        }
    }

    /** A starting JVM needs the processor more than the clients do. */
    private int pauseMillis(Role role) {
        if (hurried) {
            return role.pauseMillis() / PACE_FACTOR;
        }
        return scene.servers.starting() ? role.pauseMillis() * PACE_FACTOR : role.pauseMillis();
    }

    private int choose(Role role) {
        if (leaderOnly) {
            return scene.servers.leader();
        }
        if (role.server() != Role.ROAMS) {
            return role.server();
        }
        int[] serving = IntStream.rangeClosed(1, scene.servers.count())
                .filter(scene.servers::serving)
                .toArray();
        return serving.length == 0 ? 1 : serving[ThreadLocalRandom.current().nextInt(serving.length)];
    }

    /** Returns whether to go on. */
    private boolean rest(int meanMillis) throws InterruptedException {
        return !closing.await(ThreadLocalRandom.current().nextInt(2 * meanMillis + 1), TimeUnit.MILLISECONDS);
    }
}
