package dev.orca.bench;

import dev.orca.bench.report.JsonReport;
import dev.orca.bench.report.ScaleReport;
import dev.orca.bench.result.ScaleCase;
import dev.orca.bench.result.ScaleFindings;
import dev.orca.bench.scale.Capacity;
import dev.orca.bench.scale.Lineup;
import dev.orca.bench.scale.ScaleBench;
import dev.orca.bench.scale.ScalePlan;
import dev.orca.bench.scale.TrustCheck;
import dev.orca.bench.system.Contender;
import dev.orca.bench.system.Software;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

/** {@code orca bench scale}. Tables go to standard output, and progress to standard error. */
@Command(
        name = "scale",
        description = "Measures a real leader among hundreds of emulated observers, beside ZooKeeper's.",
        sortOptions = false)
final class ScaleCommand extends Subcommand {
    private static final int MAX_OBSERVERS = 1000;
    private static final int MAX_SESSIONS = 200_000;

    @Option(
            names = "--learners",
            split = ",",
            paramLabel = "N",
            description = "The sizes, in observers. Default: 10,100,500.")
    List<Integer> learners = List.of(10, 100, 500);

    @Option(names = "--sessions-each", paramLabel = "N", description = "On each observer. Default: 200.")
    int sessionsEach = 200;

    @Option(
            names = "--systems",
            split = ",",
            paramLabel = "NAME",
            description = "Of orca, zookeeper, orca-relayed and zookeeper-relayed. Default: the first two.")
    List<String> systems = List.of("orca", "zookeeper");

    @Option(
            names = "--cases",
            split = ",",
            paramLabel = "NAME",
            description = "Of idle, writes, reads, rejoin, failure and expiry. Default: all.")
    List<String> cases = Stream.of(ScaleCase.values()).map(ScaleCase::name).toList();

    @Option(names = "--mode", paramLabel = "MODE", description = "Orca's. Default: linearizable.")
    String mode = "linearizable";

    @Option(names = "--writes", paramLabel = "N", description = "A second. Default: 100.")
    int writes = 100;

    @Option(names = "--reads", paramLabel = "N", description = "A second, on each observer. Default: 10.")
    int reads = 10;

    @Option(
            names = "--duration",
            paramLabel = "TIME",
            converter = BenchOptions.Time.class,
            description = "Of idling, writes and reads. Default: 10s.")
    Duration duration = Duration.ofSeconds(10);

    @Option(
            names = "--warm-up",
            paramLabel = "TIME",
            converter = BenchOptions.Time.class,
            description = "Of a rehearsal among a few observers. Default: 30s.")
    Duration warmUp = Duration.ofSeconds(30);

    @Option(
            names = "--patience",
            paramLabel = "TIME",
            converter = BenchOptions.Time.class,
            description = "For each other case to finish. Default: 5m.")
    Duration patience = Duration.ofMinutes(5);

    @Option(names = "--trust", description = "Only compare four emulated observers with four real ones.")
    boolean trust;

    @Option(names = "--jvm-option", paramLabel = "OPTION", description = "For every server. May repeat.")
    List<String> jvmOptions = new ArrayList<>();

    @Option(names = "--json", paramLabel = "FILE", description = "Write every run as JSON.")
    @Nullable
    Path json;

    @Option(names = "--html", paramLabel = "FILE", description = "Write a self-contained page of charts and tables.")
    @Nullable
    Path html;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @Override
    public Integer call() {
        ScalePlan plan;
        try {
            plan = plan();
            Outputs.checkWritable(json, html);
            Capacity.current().require(plan);
        } catch (IllegalArgumentException e) {
            return fail(ExitCode.USAGE, e.getMessage());
        } catch (IOException e) {
            return fail(ExitCode.SOFTWARE, "this needs Linux: cannot read " + e.getMessage());
        }
        return carryOut(() -> trust ? checkTrust(plan) : measure(plan));
    }

    /** Returns whether every run counts and went well. */
    private boolean measure(ScalePlan plan) throws IOException, InterruptedException {
        ScaleFindings findings = new ScaleBench(plan, this::say).run();
        print(ScaleReport.text(findings).lines().toList());
        if (json != null) {
            Files.writeString(json, JsonReport.render(findings));
        }
        if (html != null) {
            Files.writeString(html, ScaleReport.html(findings));
        }
        return findings.runs().stream()
                .noneMatch(run -> run.lagged() || run.mishaps().any());
    }

    private boolean checkTrust(ScalePlan plan) throws IOException, InterruptedException {
        boolean trusted = true;
        for (Lineup lineup : plan.lineups()) {
            say("starting " + lineup.name());
            TrustCheck.Costs costs = new TrustCheck(plan, lineup).run();
            trusted &= costs.agree();
            print(List.of(lineup.name() + ": " + costs.describe()));
        }
        return trusted;
    }

    private ScalePlan plan() {
        learners.forEach(size -> Planner.range("--learners", size, 1, MAX_OBSERVERS));
        Planner.require(!learners.isEmpty() && !systems.isEmpty(), "nothing to measure: name a size and a system");
        Planner.range("--sessions-each", sessionsEach, 1, MAX_SESSIONS / Collections.max(learners));
        Planner.range("--writes", writes, 1, 10_000);
        Planner.range("--reads", reads, 1, 1000);
        Planner.require(!duration.isZero() && !patience.isZero(), "--duration and --patience must be more than 0");
        List<Lineup> known =
                Lineup.all(((Software.ZooKeeper) Contender.orca(mode).software()).flavor());
        List<Lineup> lineups = systems.stream()
                .map(name -> named("system", name, known, Lineup::name))
                .distinct()
                .toList();
        Planner.require(!trust || lineups.stream().noneMatch(Lineup::relayed), "--trust takes only orca and zookeeper");
        Planner.require(!trust || (json == null && html == null), "--trust writes no report");
        return new ScalePlan(
                lineups,
                trust
                        ? List.of(TrustCheck.OBSERVERS)
                        : learners.stream().distinct().sorted().toList(),
                sessionsEach,
                cases.stream()
                        .map(name -> named("case", name, List.of(ScaleCase.values()), ScaleCase::name))
                        .collect(Collectors.toSet()),
                writes,
                reads,
                duration,
                warmUp,
                patience,
                jvmOptions);
    }

    private static <T> T named(String kind, String name, List<T> known, Function<T, String> nameOf) {
        return known.stream()
                .filter(one -> nameOf.apply(one).equalsIgnoreCase(name.strip()))
                .findAny()
                .orElseThrow(() -> new IllegalArgumentException("unknown " + kind + " '" + name + "': use "
                        + known.stream()
                                .map(nameOf)
                                .collect(Collectors.joining(", "))
                                .toLowerCase(Locale.ROOT)));
    }
}
