package dev.orca.bench.stress;

import dev.orca.ensemble.Damage;
import dev.orca.ensemble.Fault;
import dev.orca.ensemble.Server;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** Servers that are up, and held back by their disk, their machine or their own chores. */
final class SlowServers {
    static final List<Scenario> ALL = List.of(
            new Scenario(
                    "frozen-volume",
                    "The leader's volume is frozen for 8 s, as for a backup",
                    builder -> builder.allow(Fault.FROZEN_DISK),
                    SlowServers::frozenVolume),
            new Scenario("resync", "A follower fetches 500,000 znodes under 25 MB/s of writes", SlowServers::resync),
            new Scenario("pauses", "A follower is paused for 150 ms in every 250", SlowServers::pauses),
            new Scenario(
                    "snapshots",
                    "Snapshots of 200,000 znodes, every 10,000 writes, under 20 writers",
                    builder -> builder.config("snapCount", 10_000),
                    SlowServers::snapshots),
            new Scenario(
                    "no-run-folder", "20 writers, with an orca.runDir that cannot be made", SlowServers::noRunFolder));

    private static final int WRITERS = 20;

    private SlowServers() {}

    private static Outcome frozenVolume(Stage stage) throws IOException, InterruptedException {
        return stage.observe(stage.leader, () -> {
            stage.leader.disk().freeze();
            try {
                stage.endure();
            } finally {
                stage.leader.disk().thaw();
            }
            return "";
        });
    }

    private static Outcome resync(Stage stage) throws IOException, InterruptedException {
        stage.parentOf(stage.scaled(500_000), 100);
        Ask write = Ask.set(stage.znode("large", 0), new byte[stage.scaled(100_000)]);
        List<Caller> writers = stage.crowd.join(5, List.of(stage.leader), null);
        return stage.observe(stage.leader, () -> {
            stage.victim.stop();
            new Damage(stage.victim).emptyVolume();
            List<SteadyCalls> load = writers.stream()
                    .map(writer -> SteadyCalls.start(writer, write, Duration.ofMillis(20)))
                    .toList();
            long start = System.nanoTime();
            stage.victim.start().awaitServing();
            String remark = "serving after " + Stage.secondsSince(start);
            Stage.stopAll(load);
            return remark;
        });
    }

    private static Outcome pauses(Stage stage) throws IOException, InterruptedException {
        return stage.observe(stage.leader, () -> {
            long end = System.nanoTime() + stage.length().toNanos();
            while (System.nanoTime() - end < 0) {
                stage.victim.pause();
                try {
                    Thread.sleep(150);
                } finally {
                    stage.victim.resume();
                }
                Thread.sleep(100);
            }
            return "";
        });
    }

    private static Outcome snapshots(Stage stage) throws IOException, InterruptedException {
        stage.parentOf(stage.scaled(200_000), 100);
        return underWriters(stage);
    }

    private static Outcome noRunFolder(Stage stage) throws IOException, InterruptedException {
        stage.ensemble.stop(stage.ensemble.servers());
        for (Server server : stage.ensemble.servers()) {
            server.setConfig("orca.runDir", server.configFile().resolve("below-a-file"));
        }
        try {
            stage.awaitWhole();
            return underWriters(stage);
        } finally {
            stage.ensemble.servers().forEach(server -> server.removeConfig("orca.runDir"));
        }
    }

    private static Outcome underWriters(Stage stage) throws IOException, InterruptedException {
        Ask write = Ask.set(stage.znode("hot", 0), new byte[1000]);
        List<Caller> writers = stage.crowd.join(WRITERS, stage.ensemble.servers(), null);
        return stage.observe(stage.leader, () -> {
            List<SteadyCalls> load = writers.stream()
                    .map(writer -> SteadyCalls.start(writer, write, Duration.ZERO))
                    .toList();
            stage.endure();
            return Stage.stopAll(load) + " writes";
        });
    }
}
