package dev.orca.faults.workload;

import java.util.ArrayList;
import java.util.List;

/**
 * An application on one Curator client, with a thread for each of its {@link Recipes}. When a lock that nobody else wants
 * is slow to come, it fails over to another server, with that write still in flight.
 */
final class CuratorUser implements Actor {
    private static final int PAUSE_MILLIS = 400;
    private static final int WATCH_MILLIS = 40;
    private static final long SLOW_MICROS = 60_000;
    /** ZooKeeper's client waits for up to a second before it reconnects, and must get work done in between. */
    private static final long BETWEEN_CUTS_MICROS = 1_500_000;

    private final Scene scene;
    private final List<String> keys;

    CuratorUser(Scene scene, List<String> keys) {
        this.scene = scene;
        this.keys = keys;
    }

    @Override
    public void play(Pace pace) throws InterruptedException {
        while (pace.sleep(WATCH_MILLIS)) {
            List<Thread> workers = new ArrayList<>();
            try (CuratorLink link = new CuratorLink(scene)) {
                Recipes recipes = new Recipes(scene, link);
                keys.forEach(key -> workers.add(start(recipes, key, link, pace)));
                failOverWhenSlow(recipes, link, pace);
            } finally {
                stop(workers);
            }
        }
    }

    private void failOverWhenSlow(Recipes recipes, CuratorLink link, Pace pace) throws InterruptedException {
        long calmUntilMicros = scene.recorder.nowMicros() + BETWEEN_CUTS_MICROS;
        // Closing a client that has no connection would leave its locks held until its session expires.
        while (pace.sleep(WATCH_MILLIS) && !(link.ended() && link.connected())) {
            long nowMicros = scene.recorder.nowMicros();
            boolean slow = nowMicros - SLOW_MICROS > recipes.awaitingOwnLockSinceMicros();
            if (slow && nowMicros > calmUntilMicros && link.connected() && pace.speed() != Pace.Speed.CALM) {
                calmUntilMicros = nowMicros + BETWEEN_CUTS_MICROS;
                link.cut();
            }
        }
    }

    /**
     * A recipe that throws may have left a node behind, so its session is given up. Curator's lock throws if the
     * connection breaks again after it has looked for its node.
     */
    private static Thread start(Recipes recipes, String key, CuratorLink link, Pace pace) {
        Runnable work = () -> {
            try {
                do {
                    recipes.use(key);
                } while (pace.rest(PAUSE_MILLIS) && !link.ended());
            } catch (Exception e) {
                link.giveUp(e.toString());
            }
        };
        Thread worker = new Thread(work, Thread.currentThread().getName() + "-recipe");
        worker.setDaemon(true);
        worker.start();
        return worker;
    }

    /** A recipe that is interrupted cleans up, and may wait again as it does. */
    private static void stop(List<Thread> workers) throws InterruptedException {
        for (Thread worker : workers) {
            while (worker.isAlive()) {
                worker.interrupt();
                worker.join(WATCH_MILLIS);
            }
        }
    }
}
