package dev.orca.bench.witness;

import dev.orca.bench.result.Machine;
import dev.orca.bench.witness.WitnessPlan.Part;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Carries out a plan's parts on each lineup in turn. A failed write or a server's exit ends it with an exception. */
public final class WitnessBench {
    private static final int SMALL_HEAP_MB = 256;
    private static final int ZNODES_PER_HEAP_MB = 1500;
    private static final int SESSION_TIMEOUT_MS = 30_000;

    private final WitnessPlan plan;
    private final Consumer<List<String>> report;
    private final Consumer<String> progress;

    public WitnessBench(WitnessPlan plan, Consumer<List<String>> report, Consumer<String> progress) {
        this.plan = plan;
        this.report = report;
        this.progress = progress;
    }

    public void run() throws IOException, InterruptedException {
        report.accept(setup());
        for (Lineup lineup : Lineup.ofFive(plan.orca())) {
            measureSmall(lineup, plan.parts().contains(Part.TRAFFIC));
            if (plan.parts().contains(Part.MEMORY)) {
                measureMemory(lineup);
            }
        }
        measureSmall(Lineup.ofThree(plan.orca()), false);
    }

    private void measureSmall(Lineup lineup, boolean traffic) throws IOException, InterruptedException {
        boolean loss = plan.parts().contains(Part.LOSS);
        if (!traffic && !loss) {
            return;
        }
        progress.accept("starting " + lineup.name());
        Map<String, Integer> config = Map.of(
                "tickTime", plan.tickMs(),
                "syncLimit", plan.syncLimit(),
                "initLimit", 2 * plan.syncLimit(),
                "maxSessionTimeout", Math.max(SESSION_TIMEOUT_MS, 2 * plan.tickMs()));
        try (Sites sites = Sites.start(lineup, plan, SMALL_HEAP_MB, config)) {
            if (traffic) {
                print(lineup, "the fifth voter under steady writes", new Traffic(plan, sites).measure());
            }
            if (loss) {
                print(lineup, "time until writes resume", new SiteLoss(plan, sites).measure());
            }
        }
    }

    /** With ZooKeeper's usual timeouts, since the full collection of a large heap outlasts a short syncLimit. */
    private void measureMemory(Lineup lineup) throws IOException, InterruptedException {
        progress.accept("starting and loading " + lineup.name());
        Map<String, Integer> config = Map.of("tickTime", 2000, "syncLimit", 5, "initLimit", 10);
        try (Sites sites = Sites.start(lineup, plan, SMALL_HEAP_MB + plan.znodes() / ZNODES_PER_HEAP_MB, config)) {
            String title = String.format(
                    Locale.ROOT, "the fifth voter beside %,d znodes of %d bytes", plan.znodes(), Memory.VALUE_BYTES);
            print(lineup, title, new Memory(plan, sites).measure());
        }
    }

    private void print(Lineup lineup, String title, List<String> rows) {
        report.accept(Stream.concat(Stream.of(lineup.name() + ": " + title), rows.stream())
                .toList());
    }

    private List<String> setup() {
        Machine machine = Machine.current();
        return List.of(
                machine.cores() + " cores, " + machine.os() + ", " + machine.java(),
                "Orca in " + plan.orca().mode().orElseThrow().name() + ", ZooKeeper with its defaults, "
                        + Sites.FSYNC_MS + " ms added to each fsync, a witness with -Xmx" + Sites.WITNESS_HEAP_MB + "m",
                "Round trips: " + Sites.NEAR_ROUND_TRIP.toMillis() + " ms between the two sites, and "
                        + plan.farRoundTrip().toMillis() + " ms to the third unless it is near",
                "tickTime=" + plan.tickMs() + " and syncLimit=" + plan.syncLimit() + " on every side");
    }
}
