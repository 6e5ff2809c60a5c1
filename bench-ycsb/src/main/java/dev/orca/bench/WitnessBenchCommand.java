package dev.orca.bench;

import dev.orca.bench.system.Contender;
import dev.orca.bench.system.Software;
import dev.orca.bench.witness.WitnessBench;
import dev.orca.bench.witness.WitnessPlan;
import dev.orca.bench.witness.WitnessPlan.Part;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

/** {@code orca bench witness}. */
@Command(
        name = "witness",
        description = "Measures a witness at a third site, beside a full server there and beside ZooKeeper.",
        sortOptions = false)
final class WitnessBenchCommand extends Subcommand {
    @Option(
            names = "--parts",
            split = ",",
            paramLabel = "NAME",
            description = "Of traffic, loss and memory. Default: all.")
    List<String> parts = Stream.of(Part.values()).map(Part::name).toList();

    @Option(names = "--mode", paramLabel = "MODE", description = "Orca's. Default: linearizable.")
    String mode = "linearizable";

    @Option(names = "--znodes", paramLabel = "N", description = "Beside which the heap is measured. Default: 1000000.")
    int znodes = 1_000_000;

    @Option(names = "--runs", paramLabel = "N", description = "Of writes, at each distance. Default: 3.")
    int runs = 3;

    @Option(names = "--losses", paramLabel = "N", description = "How often each kind of loss is timed. Default: 1.")
    int losses = 1;

    @Option(
            names = "--duration",
            paramLabel = "TIME",
            converter = BenchOptions.Time.class,
            description = "Of one run of writes. Default: 1s.")
    Duration duration = Duration.ofSeconds(1);

    @Option(
            names = "--warm-up",
            paramLabel = "TIME",
            converter = BenchOptions.Time.class,
            description = "Before the runs of traffic. Default: 10s.")
    Duration warmUp = Duration.ofSeconds(10);

    @Option(names = "--far-ms", paramLabel = "MS", description = "The round trip to the third site. Default: 50.")
    int farMs = 50;

    @Option(names = "--tick-ms", paramLabel = "MS", description = "tickTime, on every side. Default: 2000.")
    int tickMs = 2000;

    @Option(names = "--sync-limit", paramLabel = "TICKS", description = "syncLimit, on every side. Default: 5.")
    int syncLimit = 5;

    @Option(names = "--jvm-option", paramLabel = "OPTION", description = "For every server. May repeat.")
    List<String> jvmOptions = new ArrayList<>();

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @Override
    public Integer call() {
        WitnessPlan plan;
        try {
            plan = plan();
        } catch (IllegalArgumentException e) {
            return fail(ExitCode.USAGE, e.getMessage());
        }
        return carryOut(() -> {
            new WitnessBench(plan, this::print, this::say).run();
            return true;
        });
    }

    private WitnessPlan plan() {
        Planner.range("--znodes", znodes, 1000, 2_000_000);
        Planner.range("--runs", runs, 1, 100);
        Planner.range("--losses", losses, 1, 100);
        Planner.range("--far-ms", farMs, 2, 500);
        Planner.range("--tick-ms", tickMs, 100, 3000);
        Planner.range("--sync-limit", syncLimit, 2, 10);
        if (duration.isZero()) {
            throw new IllegalArgumentException("--duration must be more than 0");
        }
        return new WitnessPlan(
                parts.stream().map(WitnessBenchCommand::part).collect(Collectors.toSet()),
                ((Software.ZooKeeper) Contender.orca(mode).software()).flavor(),
                znodes,
                runs,
                losses,
                duration,
                warmUp,
                Duration.ofMillis(farMs),
                tickMs,
                syncLimit,
                jvmOptions);
    }

    private static Part part(String name) {
        return Stream.of(Part.values())
                .filter(part -> part.name().equalsIgnoreCase(name.strip()))
                .findAny()
                .orElseThrow(
                        () -> new IllegalArgumentException("unknown part '" + name + "': use traffic, loss or memory"));
    }
}
