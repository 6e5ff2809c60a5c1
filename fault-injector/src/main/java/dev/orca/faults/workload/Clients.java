package dev.orca.faults.workload;

import dev.orca.faults.history.Event;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Runs each client of some workloads on a thread of its own, through every failure, until closed. */
public final class Clients implements AutoCloseable {
    private static final int RETRY_MILLIS = 40;

    /** More than these each run more slowly between crashes, so that together they cost no more. */
    private static final int FEW_WORKLOADS = 5;

    private static final int CROWD_SLOWDOWN = 3;

    private final Scene scene;
    private final boolean leaderOnly;
    private final List<Thread> threads = new ArrayList<>();
    private final Map<Thread, Link> links = new ConcurrentHashMap<>();
    private final Pace ordinary;
    private final Pace lingering;
    private final AtomicReference<@Nullable RuntimeException> failure = new AtomicReference<>();

    private Clients(Scene scene, boolean leaderOnly, int slowdown) {
        this.scene = scene;
        this.leaderOnly = leaderOnly;
        this.ordinary = new Pace(scene.servers, slowdown);
        this.lingering = new Pace(scene.servers, slowdown);
    }

    public static Clients start(Scene scene, Collection<Workload> workloads, boolean leaderOnly) {
        Clients clients = new Clients(scene, leaderOnly, workloads.size() > FEW_WORKLOADS ? CROWD_SLOWDOWN : 1);
        for (Workload workload : workloads) {
            Pace pace = workload.showsProgress() ? clients.lingering : clients.ordinary;
            for (Role role : workload.roles(scene.servers.ids())) {
                clients.add(own -> clients.play(role, own), pace);
            }
            workload.actors(scene).forEach(actor -> clients.add(actor, pace));
        }
        clients.threads.forEach(Thread::start);
        return clients;
    }

    /** The load is light to save processor time, but a crash should find requests in flight. */
    public void hurry(boolean on) {
        List.of(ordinary, lingering).forEach(pace -> pace.set(on ? Pace.Speed.HURRIED : Pace.Speed.NORMAL));
    }

    /** Ends the clients, except those whose progress after healing is checked. */
    public void finish() {
        ordinary.set(Pace.Speed.ENDED);
        lingering.set(Pace.Speed.CALM);
    }

    /** Returns once every request has its answer or has lost its connection. One that outlasts the patience is a stall. */
    @Override
    public void close() {
        List.of(ordinary, lingering).forEach(pace -> pace.set(Pace.Speed.ENDED));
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

    private void add(Actor actor, Pace pace) {
        Runnable playing = () -> {
            try {
                actor.play(pace);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        };
        Thread thread = new Thread(playing, "faults-client-" + threads.size());
        thread.setDaemon(true);
        thread.setUncaughtExceptionHandler(
                (dead, cause) -> failure.set(new IllegalStateException("a client failed", cause)));
        threads.add(thread);
    }

    private void play(Role role, Pace pace) throws InterruptedException {
        do {
            int first = choose(role);
            if (first != 0 && scene.servers.serving(first)) {
                playSession(role, first, pace);
            }
        } while (pace.sleep(RETRY_MILLIS));
    }

    private void playSession(Role role, int first, Pace pace) throws InterruptedException {
        boolean roams = role.server() == Role.ROAMS && !leaderOnly;
        try (Link link = new Link(scene, () -> roams ? choose(role) : first, roams, role.sessionTimeout())) {
            links.put(Thread.currentThread(), link);
            // A server drops its connections when its role changes, so one look after connecting is enough.
            if (!link.awaitConnection(role.sessionTimeout()) || (leaderOnly && !scene.servers.confirmLeader(first))) {
                return;
            }
            Client client = role.client().apply(new Session(scene, link));
            while (pace.rest(role.pauseMillis()) && !link.ended()) {
                if (link.connected()) {
                    client.round();
                }
            }
        }
    }

    private int choose(Role role) {
        if (leaderOnly) {
            return scene.servers.leader();
        }
        return role.server() == Role.ROAMS ? scene.servers.anyServing(0) : role.server();
    }
}
