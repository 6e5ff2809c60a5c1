package dev.orca.bench.report;

import dev.orca.bench.result.Growth;
import dev.orca.bench.result.ScaleCase;
import dev.orca.bench.result.ScaleFindings;
import dev.orca.bench.result.ScaleRun;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The findings of {@code orca bench scale}, for a terminal and as a page. */
public final class ScaleReport {
    private static final List<String> HEADER = List.of(
            "system",
            "observers",
            "seconds",
            "CPU %",
            "CPU us",
            "power",
            "heap MB",
            "threads",
            "step ms",
            "p99 ms",
            "lag ms",
            "");

    private static final List<String> LEGEND = List.of(
            "All figures are the leader's. step: the longest that it kept a cheap read waiting. lag: the emulator's.",
            "power: how its CPU time grew from the size below; 1 is linear. p99: until an observer has a write, or of a read.");

    private ScaleReport() {}

    /** For progress. */
    public static String line(ScaleRun run) {
        return String.format(
                        Locale.ROOT,
                        "%s: %.1f s, %.2f s of CPU, %d threads, longest step %.0f ms, lag %.0f ms %s",
                        run.scaleCase().title(),
                        run.seconds(),
                        run.cpuSeconds(),
                        run.threads(),
                        run.longestStepMs(),
                        run.emulatorLagMs(),
                        remarks(run))
                .strip();
    }

    public static String text(ScaleFindings findings) {
        List<String> lines = new ArrayList<>(findings.setup());
        lines.addAll(LEGEND);
        cases(findings).forEach(what -> lines.addAll(TextReport.lines(table(what, findings.runs()))));
        lines.add("");
        lines.addAll(conclusions(findings.runs()));
        return TextReport.join(lines);
    }

    public static String html(ScaleFindings findings) {
        StringBuilder page = HtmlReport.begin("orca bench scale");
        Stream.concat(findings.setup().stream(), LEGEND.stream())
                .forEach(line -> HtmlReport.element(page, "p", "", line));
        HtmlReport.element(page, "h2", "", "Growth");
        conclusions(findings.runs())
                .forEach(line -> HtmlReport.element(page, "p", line.matches("[A-Z]{4}.*") ? "failed" : "", line));
        for (ScaleCase what : cases(findings)) {
            HtmlReport.element(page, "h2", "", what.title());
            HtmlReport.table(page, table(what, findings.runs()));
            List<ScaleRun> runs = findings.runs().stream()
                    .filter(run -> run.scaleCase() == what && run.counts())
                    .toList();
            HtmlReport.card(page, chart(what, "CPU, seconds", runs, ScaleRun::cpuSeconds));
            HtmlReport.card(page, chart(what, "Live heap, MB", runs, ScaleRun::heapMb));
            HtmlReport.card(page, chart(what, "Threads", runs, ScaleRun::threads));
            HtmlReport.card(page, chart(what, "Longest step, ms", runs, ScaleRun::longestStepMs));
        }
        return HtmlReport.end(page);
    }

    private static String chart(ScaleCase what, String title, List<ScaleRun> runs, ToDoubleFunction<ScaleRun> figure) {
        List<LineChart.Point> points = runs.stream()
                .map(run -> new LineChart.Point(run.system(), run.observers(), figure.applyAsDouble(run)))
                .toList();
        return LineChart.draw(title, what.title(), "observers", false, points, List.of());
    }

    private static List<ScaleCase> cases(ScaleFindings findings) {
        return findings.runs().stream()
                .map(ScaleRun::scaleCase)
                .distinct()
                .sorted()
                .toList();
    }

    private static Table table(ScaleCase what, List<ScaleRun> all) {
        List<List<String>> rows = all.stream()
                .filter(run -> run.scaleCase() == what)
                .sorted(Comparator.comparing(ScaleRun::system))
                .map(run -> row(run, all))
                .toList();
        return new Table(what.title() + "; CPU us are for each " + what.unit(), 1, HEADER, rows);
    }

    private static List<String> row(ScaleRun run, List<ScaleRun> all) {
        return List.of(
                run.system(),
                Figures.count(run.observers()),
                Figures.number(run.seconds()),
                run.seconds() == 0 ? Figures.NONE : Figures.number(100 * run.cpuSeconds() / run.seconds()),
                run.mishaps().unfinished().isEmpty() ? Figures.number(run.cpuMicrosPerUnit()) : Figures.NONE,
                Growth.of(Growth.Figure.CPU, run, all)
                        .map(growth -> Figures.number(growth.power()))
                        .orElse(Figures.NONE),
                run.heapMb() == 0 ? Figures.NONE : Figures.number(run.heapMb()),
                Figures.count(run.threads()),
                Figures.number(run.longestStepMs()),
                run.p99Ms() == 0 ? Figures.NONE : Figures.number(run.p99Ms()),
                Figures.number(run.emulatorLagMs()),
                run.lagged() ? "VOID" : run.mishaps().any() ? "FAILED" : "");
    }

    private static String remarks(ScaleRun run) {
        ScaleRun.Mishaps mishaps = run.mishaps();
        return Stream.of(
                        run.lagged() ? "the emulator lagged by " + Figures.number(run.emulatorLagMs()) + " ms" : "",
                        count(mishaps.elections(), "needless elections"),
                        count(mishaps.leaseLapses(), "leases lapsed"),
                        count(mishaps.lostSessions(), "sessions lost"),
                        count(mishaps.wrongValues(), "wrong values"),
                        mishaps.unfinished())
                .filter(remark -> !remark.isEmpty())
                .collect(Collectors.joining(", "));
    }

    private static String count(long number, String what) {
        return number == 0 ? "" : what + ": " + Figures.count(number);
    }

    private static List<String> conclusions(List<ScaleRun> runs) {
        List<String> lines = new ArrayList<>();
        for (ScaleRun run : runs) {
            if (run.lagged() || run.mishaps().any()) {
                lines.add((run.lagged() ? "VOID: " : "FAILED: ") + name(run) + " at " + run.observers() + ": "
                        + remarks(run));
            }
        }
        List<Growth> flagged = Growth.fasterThanLinear(runs);
        for (Growth growth : flagged) {
            lines.add(String.format(
                    Locale.ROOT,
                    "FASTER THAN LINEAR: %s: %s, with the power %.1f from %d to %d observers",
                    name(growth.larger()),
                    growth.figure().label(),
                    growth.power(),
                    growth.smaller().observers(),
                    growth.larger().observers()));
        }
        if (flagged.isEmpty()) {
            boolean compared = runs.stream()
                    .anyMatch(run -> Growth.of(Growth.Figure.THREADS, run, runs).isPresent());
            lines.add(
                    compared
                            ? "Among the runs that count, nothing grew faster than linearly."
                            : "Growth is judged only between sizes of which one is at least twice the other.");
        }
        return lines;
    }

    private static String name(ScaleRun run) {
        return run.system() + ", " + run.scaleCase().name().toLowerCase(Locale.ROOT);
    }
}
