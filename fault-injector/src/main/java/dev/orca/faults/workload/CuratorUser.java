package dev.orca.faults.workload;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * An application that uses several {@link Recipes} at once, each on a thread of its own, over one session. When a lock
 * that nobody else wants is slow to come, it fails over to another server, with that write still in flight.
 */
final class CuratorUser implements Actor {
    private static final int PAUSE_MILLIS = 400;
    private static final int WATCH_MILLIS = 25;
    private static final long SLOW_MICROS = 60_000;
    /** ZooKeeper's client waits for up to a second before it reconnects, and must get work done in between. */
    private static final long BETWEEN_CUTS_MICROS = 1_500_000;

    private interface Round {
        void run() throws Exception;
    }

    private final Scene scene;
    private final List<String> ownLocks;
    private final Map<String, Long> lockingSinceMicros = new ConcurrentHashMap<>();

    CuratorUser(Scene scene, List<String> ownLocks) {
        this.scene = scene;
        this.ownLocks = ownLocks;
    }

    @Override
    public void play(Pace pace) throws InterruptedException {
        while (pace.sleep(WATCH_MILLIS)) {
            List<Thread> workers = new ArrayList<>();
            try (CuratorLink link = new CuratorLink(scene)) {
                rounds(new Recipes(scene, link)).forEach(round -> workers.add(start(round, link, pace)));
                failOverWhenSlow(link, pace);
            } finally {
                stop(workers);
            }
        }
    }

    private List<Round> rounds(Recipes recipes) {
        List<Round> rounds = new ArrayList<>();
        rounds.add(() -> recipes.lock(Recipes.MUTEX));
        rounds.add(recipes::lead);
        rounds.add(recipes::offerAndDrain);
        for (String key : ownLocks) {
            rounds.add(() -> {
                lockingSinceMicros.put(key, scene.recorder.nowMicros());
                try {
                    recipes.lock(key);
                } finally {
                    lockingSinceMicros.remove(key);
                }
            });
        }
        return rounds;
    }

    private void failOverWhenSlow(CuratorLink link, Pace pace) throws InterruptedException {
        long calmUntilMicros = scene.recorder.nowMicros() + BETWEEN_CUTS_MICROS;
        while (pace.sleep(WATCH_MILLIS) && !link.ended()) {
            long nowMicros = scene.recorder.nowMicros();
            boolean slow = lockingSinceMicros.values().stream().anyMatch(since -> nowMicros - since > SLOW_MICROS);
            if (slow && nowMicros > calmUntilMicros && link.connected()) {
                calmUntilMicros = nowMicros + BETWEEN_CUTS_MICROS;
                link.cut();
            }
        }
    }

    /** Curator retries all that can be retried, so a recipe that throws has lost its session or its client. */
    private static Thread start(Round round, CuratorLink link, Pace pace) {
        Runnable work = () -> {
            try {
                do {
                    round.run();
                } while (pace.rest(PAUSE_MILLIS) && !link.ended());
            } catch (Exception e) {
                link.end();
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
