package dev.orca.faults.workload;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;

/** Sets how fast some clients work, and ends them. A change of speed cuts each rest short. Safe for any thread. */
final class Pace {
    private static final int FACTOR = 8;

    enum Speed {
        /** Before the first step and after the healing, when the sequence only waits for the clients. */
        CALM,
        NORMAL,
        /** So that a crash finds requests in flight. */
        HURRIED,

        ENDED
    }

    private record Spell(Speed speed, CountDownLatch over) {}

    private final Servers servers;
    private final int slowdown;
    private volatile Spell spell = new Spell(Speed.CALM, new CountDownLatch(1));

    /** The slowdown applies at normal speed only. */
    Pace(Servers servers, int slowdown) {
        this.servers = servers;
        this.slowdown = slowdown;
    }

    /** Nothing follows the end. */
    synchronized void set(Speed speed) {
        Spell old = spell;
        if (old.speed() != Speed.ENDED) {
            spell = new Spell(speed, new CountDownLatch(speed == Speed.ENDED ? 0 : 1));
            old.over().countDown();
        }
    }

    Speed speed() {
        return spell.speed();
    }

    /** The pause between two rounds. A starting JVM needs the processor more than the clients do. */
    boolean rest(int meanMillis) throws InterruptedException {
        return switch (speed()) {
            case NORMAL -> sleep(servers.starting() ? meanMillis * FACTOR : meanMillis * slowdown);
            case HURRIED -> sleep(meanMillis / FACTOR);
            case CALM, ENDED -> sleep(meanMillis);
        };
    }

    /** Returns whether to go on. */
    boolean sleep(int meanMillis) throws InterruptedException {
        spell.over().await(ThreadLocalRandom.current().nextInt(2 * meanMillis + 1), TimeUnit.MILLISECONDS);
        return speed() != Speed.ENDED;
    }
}
