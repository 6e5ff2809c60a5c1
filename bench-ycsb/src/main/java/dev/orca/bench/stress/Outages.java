package dev.orca.bench.stress;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** Servers that go away. */
final class Outages {
    static final List<Scenario> ALL = List.of(
            new Scenario(
                    "killed-follower",
                    "A follower is killed",
                    stage -> stage.observe(stage.leader, () -> around(stage, stage.victim::kill))),
            new Scenario(
                    "killed-leader",
                    "The leader is killed",
                    stage -> stage.observe(stage.victim, 1, () -> around(stage, stage.leader::kill))),
            new Scenario(
                    "stopped-leader",
                    "The leader gets SIGTERM",
                    stage -> stage.observe(stage.victim, 1, () -> around(stage, stage.leader::stop))),
            new Scenario(
                    "starved-restart",
                    "All servers restart with 200,000 znodes, beside two busy threads for each core",
                    Outages::starvedRestart));

    private Outages() {}

    private static String around(Stage stage, Runnable outage) throws InterruptedException {
        Thread.sleep(stage.length().toMillis() / 8);
        outage.run();
        Thread.sleep(stage.length().toMillis() / 4);
        return "";
    }

    private static Outcome starvedRestart(Stage stage) throws IOException, InterruptedException {
        stage.parentOf(stage.scaled(200_000), 100);
        return stage.observe(stage.victim, 1, () -> {
            stage.ensemble.kill(stage.ensemble.servers());
            AtomicBoolean starving = new AtomicBoolean(true);
            try {
                for (int i = 0; i < 2 * Runtime.getRuntime().availableProcessors(); i++) {
                    new Thread(() -> spinWhile(starving), "bench-busy").start();
                }
                long start = System.nanoTime();
                stage.ensemble.start();
                String remark = "serving after " + Stage.secondsSince(start);
                Thread.sleep(stage.length().toMillis() / 2);
                return remark;
            } finally {
                starving.set(false);
            }
        });
    }

    private static void spinWhile(AtomicBoolean starving) {
        while (starving.get()) {
            Thread.onSpinWait();
        }
    }
}
