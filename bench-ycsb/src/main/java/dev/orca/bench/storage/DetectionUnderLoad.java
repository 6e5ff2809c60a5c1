package dev.orca.bench.storage;

import static dev.orca.bench.storage.Figures.row;
import static dev.orca.bench.storage.Figures.spread;

import dev.orca.bench.load.ClosedLoop;
import dev.orca.bench.load.Dataset;
import dev.orca.bench.load.Loader;
import dev.orca.bench.load.Tally;
import dev.orca.bench.load.Workload;
import dev.orca.bench.store.ZooKeeperStore;
import dev.orca.bench.system.Clients;
import dev.orca.cad.Mode;
import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.JvmPreset;
import dev.orca.ensemble.Server;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/**
 * What detection takes from servers that write as fast as they can. It cannot be switched off, and a few percent drown
 * in the noise of throughput, so this counts the CPU time of its threads.
 */
public final class DetectionUnderLoad {
    private static final int CLIENTS = 10;
    private static final Duration SLICE = Duration.ofSeconds(1);

    /** Far above a scrub thread's idle polling, and far below its reading. */
    private static final long SCRUBBING_NANOS = 2_000_000;

    /** One second of load, with each server's CPU time in it. */
    private record Slice(double perSecond, List<ThreadTimes> used) {
        boolean scrubbing() {
            return used.stream().anyMatch(DetectionUnderLoad::isScrubbing);
        }
    }

    private final Consumer<String> progress;
    private final Dataset dataset = new Dataset(10_000, 1024);
    private final Tally tally = new Tally();
    private final List<Slice> slices = new ArrayList<>();

    public DetectionUnderLoad(Consumer<String> progress) {
        this.progress = progress;
    }

    /** Returns the lines of the report. */
    public List<String> measure(Duration length) throws IOException, InterruptedException {
        try (Ensemble ensemble = Ensemble.builder()
                .mode(Mode.STOCK)
                .jvm(JvmPreset.PLAIN)
                .jvmOptions("-Xms512m", "-Xmx512m")
                .config("orca.scrubIntervalMs", length.dividedBy(6).toMillis())
                .start()) {
            drive(ensemble.servers(), length);
            return report();
        }
    }

    private void drive(List<Server> servers, Duration length) throws IOException, InterruptedException {
        try (Clients clients = Clients.open(
                index -> ZooKeeperStore.connect(
                        servers.get(index % servers.size()).address(), "", Duration.ofMinutes(1)),
                CLIENTS,
                0)) {
            Loader.insertAll(dataset, clients.active());
            ClosedLoop load =
                    ClosedLoop.start(clients.active(), 1, dataset.operations(Workload.named("W"), false), tally);
            try {
                progress.accept("warming up for " + length.dividedBy(2).toSeconds() + " s");
                Thread.sleep(length.dividedBy(2).toMillis());
                progress.accept("measuring for " + length.toSeconds() + " s");
                while (slices.size() < length.dividedBy(SLICE)) {
                    slices.add(slice(servers));
                }
            } finally {
                load.stop();
            }
        }
        if (!tally.errors().isEmpty()) {
            throw new IOException("operations failed: " + tally.errors());
        }
    }

    private Slice slice(List<Server> servers) throws IOException, InterruptedException {
        List<ThreadTimes> used = new ArrayList<>();
        for (Server server : servers) {
            used.add(ThreadTimes.of(server.pid()));
        }
        long operations = tally.operations();
        long startNanos = System.nanoTime();
        Thread.sleep(SLICE.toMillis());
        double perSecond = (tally.operations() - operations) * 1e9 / (System.nanoTime() - startNanos);
        for (int i = 0; i < servers.size(); i++) {
            used.set(i, ThreadTimes.of(servers.get(i).pid()).minus(used.get(i)));
        }
        return new Slice(perSecond, used);
    }

    private static boolean isScrubbing(ThreadTimes used) {
        return used.scrub() > SCRUBBING_NANOS;
    }

    private List<String> report() {
        List<ThreadTimes> used =
                slices.stream().flatMap(slice -> slice.used().stream()).toList();
        ThreadTimes total = used.stream().reduce(ThreadTimes.NONE, ThreadTimes::plus);
        ThreadTimes inScrubs =
                used.stream().filter(DetectionUnderLoad::isScrubbing).reduce(ThreadTimes.NONE, ThreadTimes::plus);
        return List.of(
                "Detection under load: three stock servers, " + CLIENTS + " clients, all writes of 1 KB; "
                        + slices.size() + " s",
                throughput("with no scrub running", false),
                throughput("with a scrub running", true),
                row("digests and side files, % of the CPU", share((double) total.chores(), total)),
                row("a scrub while it runs, %", share((double) inScrubs.scrub(), inScrubs)));
    }

    private String throughput(String when, boolean scrubbing) {
        List<Slice> chosen =
                slices.stream().filter(slice -> slice.scrubbing() == scrubbing).toList();
        return row(
                "writes a second " + when + ", " + chosen.size() + " s",
                spread("%,.0f", chosen.stream().mapToDouble(Slice::perSecond)));
    }

    private static String share(double nanos, ThreadTimes of) {
        return of.all() <= 0 ? "-" : String.format(Locale.ROOT, "%.2f", 100 * nanos / of.all());
    }
}
