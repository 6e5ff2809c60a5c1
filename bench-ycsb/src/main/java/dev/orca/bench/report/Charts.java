package dev.orca.bench.report;

import dev.orca.bench.report.BarChart.Bar;
import dev.orca.bench.report.LineChart.Band;
import dev.orca.bench.report.LineChart.Point;
import dev.orca.bench.result.Comparison;
import dev.orca.bench.result.Findings;
import dev.orca.bench.result.Findings.Moment;
import dev.orca.bench.result.Load;
import dev.orca.bench.result.Run;
import dev.orca.bench.result.Spread;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/** The charts of a comparison, each a complete SVG document. A chart with nothing to show is left out. */
public final class Charts {
    private static final String WHISKERS = "Bars are medians. Whiskers reach from the lowest run to the highest.";

    private Charts() {}

    /** Closed-loop throughput over the first baseline, or as it is if there is none. */
    public static Optional<String> headline(Comparison comparison) {
        Optional<Findings> reference = comparison.reference();
        if (reference.isEmpty()) {
            return throughput(comparison);
        }
        return bars(
                comparison,
                "Throughput over " + describe(reference.get().system()),
                Captions.setup(comparison.setup()) + ", " + comparison.machine().cores() + " cores",
                "x",
                (system, load) -> reference
                        .get()
                        .spread(load, Run::opsPerSecond)
                        .filter(base -> base.median() > 0)
                        .flatMap(base ->
                                system.spread(load, Run::opsPerSecond).map(own -> own.times(1 / base.median()))));
    }

    static List<String> all(Comparison comparison) {
        List<String> charts = new ArrayList<>();
        if (comparison.reference().isPresent() && comparison.systems().size() > 1) {
            headline(comparison).ifPresent(charts::add);
        }
        throughput(comparison).ifPresent(charts::add);
        comparison.loads().stream()
                .map(Load::mix)
                .distinct()
                .forEach(mix -> latency(comparison, mix).ifPresent(charts::add));
        bars(
                        comparison,
                        "CPU microseconds per operation, all servers together",
                        WHISKERS,
                        "",
                        (system, load) -> system.spread(load, Run::serverCpuMicrosPerOp))
                .ifPresent(charts::add);
        bars(
                        comparison,
                        "Reads that were held back",
                        "In the last run of each load.",
                        "%",
                        (system, load) -> system.spread(load, Run::heldShare).map(share -> share.times(100)))
                .ifPresent(charts::add);
        comparison.systems().forEach(system -> timeline(system).ifPresent(charts::add));
        soak(comparison).ifPresent(charts::add);
        return charts;
    }

    private static String describe(String baseline) {
        return switch (baseline) {
            case "weak" -> "ZooKeeper with forceSync=no (weak)";
            case "strong" -> "ZooKeeper with every client on the leader (strong)";
            default -> "ZooKeeper as it comes (" + baseline + ")";
        };
    }

    private static Optional<String> throughput(Comparison comparison) {
        return bars(
                comparison,
                "Operations per second",
                WHISKERS,
                "",
                (system, load) -> system.spread(load, Run::opsPerSecond));
    }

    private static Optional<String> bars(
            Comparison comparison,
            String title,
            String subtitle,
            String unit,
            BiFunction<Findings, Load, Optional<Spread>> figure) {
        List<Bar> bars = new ArrayList<>();
        for (Load load : Tables.closedLoops(comparison)) {
            for (Findings system : comparison.systems()) {
                figure.apply(system, load).ifPresent(value -> bars.add(new Bar(load.label(), system.system(), value)));
            }
        }
        return bars.isEmpty() ? Optional.empty() : Optional.of(BarChart.draw(title, subtitle, unit, bars));
    }

    /** Only fixed-rate runs count: a closed loop slows down when the system does, and hides the wait. */
    private static Optional<String> latency(Comparison comparison, String mix) {
        List<Point> points = new ArrayList<>();
        for (Findings system : comparison.systems()) {
            for (Load load : comparison.loads()) {
                if (!load.closedLoop() && load.mix().equals(mix)) {
                    system.spread(load, run -> run.latency().p99Ms())
                            .ifPresent(p99 -> points.add(new Point(system.system(), load.perSecond(), p99)));
                }
            }
        }
        return lines(
                "Latency against load, workload " + mix,
                "99th percentile in milliseconds, from when each operation was due. The scale is logarithmic.",
                "operations offered per second",
                true,
                points,
                List.of());
    }

    private static Optional<String> timeline(Findings system) {
        List<Point> points = new ArrayList<>();
        List<Band> bands = new ArrayList<>();
        double from = 0;
        int serversUp = 0;
        for (Moment moment : system.timeline()) {
            points.add(new Point(system.system(), moment.seconds(), moment.opsPerSecond()));
            if (moment.serversUp() != serversUp) {
                serversUp = moment.serversUp();
                bands.add(new Band(from, from, false, serversUp + " up"));
            }
            if ("slow".equals(moment.saucrState())) {
                bands.add(new Band(from, moment.seconds(), true, "slow mode"));
            }
            from = moment.seconds();
        }
        boolean saucr = system.timeline().stream().anyMatch(moment -> moment.saucrState() != null);
        return lines(
                "Operations per second as followers fail and return",
                saucr ? "Shaded: SAUCR's slow mode, in which writes wait for the disk. Elsewhere: fast mode." : "",
                "seconds",
                false,
                points,
                bands);
    }

    private static Optional<String> soak(Comparison comparison) {
        List<Point> points = comparison.systems().stream()
                .flatMap(system -> system.soak().stream()
                        .map(sample -> new Point(system.system(), sample.seconds(), sample.heapMb())))
                .toList();
        return lines(
                "Live heap in MB under sustained load",
                "The largest among the servers, after a full collection.",
                "seconds of load",
                false,
                points,
                List.of());
    }

    private static Optional<String> lines(
            String title, String subtitle, String xLabel, boolean logarithmic, List<Point> points, List<Band> bands) {
        return points.isEmpty()
                ? Optional.empty()
                : Optional.of(LineChart.draw(title, subtitle, xLabel, logarithmic, points, bands));
    }
}
