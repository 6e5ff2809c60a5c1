package dev.orca.bench.report;

import dev.orca.bench.result.Comparison;
import dev.orca.bench.result.Findings;
import dev.orca.bench.result.Findings.Moment;
import dev.orca.bench.result.Findings.SoakSample;
import dev.orca.bench.result.Load;
import dev.orca.bench.result.Run;
import dev.orca.bench.result.Spread;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Function;

/** The tables of a comparison, which the text and the HTML report share. */
final class Tables {
    private Tables() {}

    /** Those that have rows. */
    static List<Table> of(Comparison comparison) {
        List<Table> tables = new ArrayList<>();
        tables.add(runs(comparison));
        comparison.baselines().forEach(baseline -> tables.add(ratios(comparison, baseline)));
        tables.add(cores(comparison));
        tables.add(drift(comparison));
        tables.add(gauge(comparison, "Live heap of a server after a full collection", "MB", Findings::heapMb));
        tables.add(gauge(comparison, "CPU of an idle server", "% of a core", Findings::idleCpuPercent));
        tables.add(gauge(comparison, "From killing the leader to a write read back", "ms", Findings::failoverMs));
        tables.add(soak(comparison));
        tables.add(timeline(comparison));
        return tables.stream()
                .filter(table -> !table.rows().isEmpty() && table.header().size() > table.labelColumns())
                .toList();
    }

    private static Table runs(Comparison comparison) {
        List<List<String>> rows = new ArrayList<>();
        for (Load load : comparison.loads()) {
            for (Findings system : comparison.systems()) {
                long errors = system.runsOf(load).stream()
                        .flatMap(run -> run.errors().values().stream())
                        .mapToLong(Long::longValue)
                        .sum();
                rows.add(List.of(
                        load.label(),
                        system.system(),
                        Figures.median(system.spread(load, Run::opsPerSecond)),
                        Figures.range(system.spread(load, Run::opsPerSecond)),
                        Figures.median(system.spread(load, run -> run.latency().p50Ms())),
                        Figures.median(system.spread(load, run -> run.latency().p99Ms())),
                        Figures.median(system.spread(load, Run::serverCpuMicrosPerOp)),
                        Figures.median(system.spread(load, Run::driverCpuMicrosPerOp)),
                        Figures.percent(system.spread(load, Run::jitShare)),
                        Figures.percent(system.spread(load, Run::heldShare)),
                        Figures.count(errors)));
            }
        }
        List<String> header = List.of(
                "load", "system", "ops/s", "spread", "p50 ms", "p99 ms", "servers", "driver", "JIT", "held", "errors");
        return new Table("Medians (servers, driver: CPU microseconds per operation)", 2, header, rows);
    }

    private static Table ratios(Comparison comparison, Findings baseline) {
        List<Load> loads = closedLoops(comparison);
        List<List<String>> rows = new ArrayList<>();
        for (Findings system : comparison.systems()) {
            if (!system.system().equals(baseline.system())) {
                rows.add(row(system.system(), loads, load -> Figures.ratio(Comparison.ratio(system, baseline, load))));
            }
        }
        return new Table("Throughput over " + baseline.system(), 1, row("system", loads, Load::label), rows);
    }

    private static Table cores(Comparison comparison) {
        List<Load> loads = comparison.loads();
        List<List<String>> rows = comparison.systems().stream()
                .filter(system -> system.runs().stream().anyMatch(run -> run.coreCpuMicrosPerOp() != null))
                .map(system -> row(
                        system.system(), loads, load -> Figures.median(system.spread(load, Run::coreCpuMicrosPerOp))))
                .toList();
        return new Table(
                "The busiest core thread, in CPU microseconds per operation",
                1,
                row("system", loads, Load::label),
                rows);
    }

    private static Table drift(Comparison comparison) {
        List<Load> loads = closedLoops(comparison);
        List<List<String>> rows = comparison.baselines().stream()
                .filter(baseline -> baseline.runs().stream().anyMatch(Run::secondPass))
                .map(baseline -> row(
                        baseline.system(),
                        loads,
                        load -> quotient(pass(baseline, load, true), pass(baseline, load, false))))
                .toList();
        return new Table(
                "Drift: a baseline's throughput after over before", 1, row("system", loads, Load::label), rows);
    }

    private static Optional<Spread> pass(Findings baseline, Load load, boolean second) {
        return baseline.spread(load, run -> run.secondPass() == second ? run.opsPerSecond() : null);
    }

    private static Table gauge(
            Comparison comparison, String title, String unit, Function<Findings, List<Double>> samples) {
        List<Findings> baselines = comparison.baselines();
        List<String> header = new ArrayList<>(List.of("system", unit, "spread"));
        baselines.forEach(baseline -> header.add("over " + baseline.system()));
        List<List<String>> rows = new ArrayList<>();
        for (Findings system : comparison.systems()) {
            Optional<Spread> own = Spread.of(samples.apply(system));
            if (own.isPresent()) {
                List<String> row = new ArrayList<>(List.of(system.system(), Figures.median(own), Figures.range(own)));
                baselines.forEach(baseline -> row.add(quotient(own, Spread.of(samples.apply(baseline)))));
                rows.add(row);
            }
        }
        return new Table(title, 1, header, rows);
    }

    private static Table soak(Comparison comparison) {
        List<List<String>> rows = new ArrayList<>();
        for (Findings system : comparison.systems()) {
            List<SoakSample> samples = system.soak();
            if (!samples.isEmpty()) {
                SoakSample last = samples.get(samples.size() - 1);
                rows.add(List.of(
                        system.system(),
                        Figures.number(last.seconds()),
                        Figures.median(Spread.of(
                                samples.stream().map(SoakSample::opsPerSecond).toList())),
                        Figures.number(samples.get(0).heapMb()),
                        Figures.number(last.heapMb()),
                        Figures.range(Spread.of(
                                samples.stream().map(SoakSample::heapMb).toList()))));
            }
        }
        List<String> header = List.of("system", "seconds", "ops/s", "first MB", "last MB", "spread");
        return new Table("Soak: the largest live heap", 1, header, rows);
    }

    /** A row for each stretch in which neither the number of servers nor SAUCR's state changed. */
    private static Table timeline(Comparison comparison) {
        List<List<String>> rows = new ArrayList<>();
        for (Findings system : comparison.systems()) {
            List<Moment> moments = system.timeline();
            int from = 0;
            for (int to = 1; to <= moments.size(); to++) {
                Moment first = moments.get(from);
                if (to == moments.size()
                        || moments.get(to).serversUp() != first.serversUp()
                        || !Objects.equals(moments.get(to).saucrState(), first.saucrState())) {
                    rows.add(List.of(
                            system.system(),
                            Figures.number(from == 0 ? 0 : moments.get(from - 1).seconds()),
                            Figures.count(first.serversUp()),
                            Objects.requireNonNullElse(first.saucrState(), Figures.NONE),
                            Figures.median(Spread.of(moments.subList(from, to).stream()
                                    .map(Moment::opsPerSecond)
                                    .toList()))));
                    from = to;
                }
            }
        }
        List<String> header = List.of("system", "from second", "servers up", "SAUCR", "ops/s");
        return new Table("Timeline: followers fail and return", 1, header, rows);
    }

    static List<Load> closedLoops(Comparison comparison) {
        return comparison.loads().stream().filter(Load::closedLoop).toList();
    }

    private static String quotient(Optional<Spread> over, Optional<Spread> under) {
        return Figures.ratio(
                over.isPresent() && under.isPresent() && under.get().median() > 0
                        ? OptionalDouble.of(over.get().median() / under.get().median())
                        : OptionalDouble.empty());
    }

    private static List<String> row(String label, List<Load> loads, Function<Load, String> cell) {
        List<String> row = new ArrayList<>(List.of(label));
        loads.forEach(load -> row.add(cell.apply(load)));
        return row;
    }
}
