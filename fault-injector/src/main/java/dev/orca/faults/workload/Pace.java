package dev.orca.faults.workload;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;

/** Sets how fast the clients of a sequence work, and ends them. Safe for any thread. */
final class Pace {
    private static final int FACTOR = 8;

    private final Servers servers;
    private final CountDownLatch ending = new CountDownLatch(1);
    private volatile boolean hurried;

    Pace(Servers servers) {
        this.servers = servers;
    }

    void hurry(boolean on) {
        hurried = on;
    }

    void end() {
        ending.countDown();
    }

    /** The pause between two rounds. A starting JVM needs the processor more than the clients do. */
    boolean rest(int meanMillis) throws InterruptedException {
        if (hurried) {
            return sleep(meanMillis / FACTOR);
        }
        return sleep(servers.starting() ? meanMillis * FACTOR : meanMillis);
    }

    /** Returns whether to go on. */
    boolean sleep(int meanMillis) throws InterruptedException {
        return !ending.await(ThreadLocalRandom.current().nextInt(2 * meanMillis + 1), TimeUnit.MILLISECONDS);
    }
}
