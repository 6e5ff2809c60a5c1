package dev.orca.bench.storage;

import static dev.orca.bench.storage.Figures.row;
import static dev.orca.bench.storage.Figures.spread;

import dev.orca.cad.Mode;
import dev.orca.ensemble.Damage;
import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.Flavor;
import dev.orca.ensemble.JvmPreset;
import dev.orca.ensemble.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/** Times one follower's start beside a serving leader: whole, with one bad record, and emptied. */
public final class Restarts {
    private static final String WHOLE_NUMBER = "%,.0f";

    /** @param detail milliseconds of checking, or bytes fetched */
    private record Start(double millis, long detail) {}

    private final LargeStore store;
    private final Consumer<String> progress;
    private final List<Start> upstream = new ArrayList<>();
    private final List<Start> whole = new ArrayList<>();
    private final List<Start> repaired = new ArrayList<>();
    private final List<Start> resynced = new ArrayList<>();

    public Restarts(int znodes, Consumer<String> progress) {
        this.store = new LargeStore(znodes);
        this.progress = progress;
    }

    /** Returns the lines of the report. */
    public List<String> measure(int runs) throws IOException {
        String heap = (256 + store.znodes() / 1000) + "m";
        try (Ensemble ensemble = Ensemble.builder()
                .mode(Mode.STOCK)
                .jvm(JvmPreset.PLAIN)
                .jvmOptions("-Xms" + heap, "-Xmx" + heap)
                .config("initLimit", 60)
                .timeout(Duration.ofMinutes(5))
                .build()) {
            progress.accept("writing " + store.znodes() + " znodes for each of three servers");
            for (Server server : ensemble.servers()) {
                store.writeTo(server.dataDir());
            }
            Server follower = ensemble.start().followers().get(0);
            for (int run = 1; run <= runs; run++) {
                progress.accept("starts and a repair, " + run + " of " + runs);
                startWholeAndRepair(follower);
            }
            // Last, because a resync replaces the log.
            for (int run = 1; run <= runs; run++) {
                progress.accept("a resync, " + run + " of " + runs);
                Damage files = new Damage(follower);
                double millis = restart(follower, files::emptyVolume);
                resynced.add(new Start(millis, Files.size(files.snapshots().get(0))));
            }
        }
        return report(runs);
    }

    private void startWholeAndRepair(Server follower) throws IOException {
        upstream.add(new Start(restart(follower.setFlavor(Flavor.ZOOKEEPER), () -> {}), 0));
        double millis = restart(follower.setFlavor(Flavor.orca(Mode.STOCK)), () -> {});
        whole.add(new Start(millis, Figures.logged(follower, "Checked the files in # ms")));
        Damage files = new Damage(follower);
        millis = restart(follower, () -> files.flip(files.record(store.zxidInMidLog()), 50));
        repaired.add(new Start(millis, Figures.logged(follower, "whole again after fetching # bytes")));
    }

    private double restart(Server server, Runnable whileDown) throws IOException {
        server.stop();
        whileDown.run();
        long startNanos = System.nanoTime();
        server.start().awaitServing();
        double millis = (System.nanoTime() - startNanos) / 1e6;
        if (server.metric("zk_znode_count") < store.znodes()) {
            throw new IOException(server + " serves without all its znodes");
        }
        return millis;
    }

    private List<String> report(int runs) {
        return List.of(
                String.format(
                        Locale.ROOT,
                        "A follower's start, until it serves: %,d znodes of %d bytes, %,d of them in the log; %d runs",
                        store.znodes(),
                        LargeStore.VALUE_BYTES,
                        store.inLog(),
                        runs),
                row("ZooKeeper, ms", millis(upstream)),
                row("Orca, ms", millis(whole)),
                row("  of which checking the files, ms", details(whole)),
                row(
                        "  of which checking the files, %",
                        spread("%.1f", whole.stream().mapToDouble(start -> 100 * start.detail() / start.millis()))),
                row("Orca with one bad record, ms", millis(repaired)),
                row("  bytes fetched", details(repaired)),
                row("Orca with a full resync, ms", millis(resynced)),
                row("  bytes of snapshot", details(resynced)));
    }

    private static String millis(List<Start> starts) {
        return spread(WHOLE_NUMBER, starts.stream().mapToDouble(Start::millis));
    }

    private static String details(List<Start> starts) {
        return spread(WHOLE_NUMBER, starts.stream().mapToDouble(Start::detail));
    }
}
