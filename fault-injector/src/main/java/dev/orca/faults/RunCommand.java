package dev.orca.faults;

import dev.orca.faults.campaign.Aim;
import dev.orca.faults.campaign.Archive;
import dev.orca.faults.campaign.Campaign;
import dev.orca.faults.campaign.Plan;
import dev.orca.faults.check.Check;
import dev.orca.faults.cluster.Setup;
import dev.orca.faults.schedule.Crash;
import dev.orca.faults.schedule.FaultKind;
import dev.orca.faults.schedule.Layout;
import dev.orca.faults.schedule.Schedule;
import dev.orca.faults.schedule.ScheduleGenerator;
import dev.orca.faults.schedule.ScheduleParser;
import dev.orca.faults.workload.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code orca faults run}. */
@Command(name = "run", description = "Runs sequences of faults, and writes a report.", sortOptions = false)
final class RunCommand extends Subcommand {
    private static final int DEFAULT_SEQUENCES = 10;

    @Option(
            names = "--mode",
            paramLabel = "MODE",
            description = "An Orca mode (default: ${DEFAULT-VALUE}), or upstream: zookeeper, zookeeper-nosync,"
                    + " zookeeper-strong.")
    String mode = "cad";

    @Option(
            names = "--check",
            split = ",",
            paramLabel = "CHECK",
            description =
                    "durability, monotonic, linearizable, fifo, watches, locks, trees, availability, recipes, moves,"
                            + " session-prefix, snapshots, sync, queries (default: all that the mode promises).")
    List<String> checkNames = new ArrayList<>();

    @Option(
            names = "--sequences",
            paramLabel = "N",
            description = "How many to draw (default: 10), or how often to run each typed schedule (default: 1).")
    @Nullable
    Integer sequences;

    @Option(names = "--seed", paramLabel = "S", description = "The same seed gives the same schedules (default: any).")
    long seed = ThreadLocalRandom.current().nextInt(1_000_000);

    @Option(names = "--out", paramLabel = "DIR", description = "For the report and histories (default: a new folder).")
    @Nullable
    Path folder;

    @Option(names = "--servers", paramLabel = "N", description = "The voters, 3 to 7 (default: ${DEFAULT-VALUE}).")
    int servers = 5;

    @Option(names = "--schedule", paramLabel = "STEPS", description = "A typed schedule, such as '12345 345 45 1245'.")
    List<String> typed = new ArrayList<>();

    @Option(names = "--schedule-file", paramLabel = "FILE", description = "Typed schedules, one a line.")
    @Nullable
    Path scheduleFile;

    @Option(
            names = "--faults",
            split = ",",
            paramLabel = "FAULT",
            description = "What to draw from: power-cut, kill, stop, pause, halves, isolate, bridge, one-way, delay,"
                    + " slow-disk, failing-disk, full-disk, clock, reconfig, rolling-restart, damage, suspend,"
                    + " frozen-disk, slow-reader, hung-reader (default: those that test the checks).")
    List<String> faultNames = new ArrayList<>();

    @Option(
            names = "--gap",
            paramLabel = "MS",
            description = "Between the crashes of one step; 0 is at once (default: varied, or 50 when typed).")
    @Nullable
    Integer gapMillis;

    @Option(names = "--hold", paramLabel = "MS", description = "How long drawn faults last (default: varied).")
    @Nullable
    Integer holdMillis;

    @Option(
            names = "--workload",
            split = ",",
            paramLabel = "WORKLOAD",
            description = "registers, set, watches, locks, location, timeline, curator, movers, ledgers, recreates,"
                    + " acls, syncs, queries (default: those that test the checks).")
    List<String> workloadNames = new ArrayList<>();

    @Mixin
    LineupOptions lineupOptions = new LineupOptions();

    @Mixin
    ServerOptions serverOptions = new ServerOptions();

    @Override
    int execute() throws IOException, InterruptedException {
        Plan plan = plan();
        int jobs = serverOptions.jobs();
        String now = LocalDateTime.now(ZoneId.systemDefault()).format(DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss"));
        Archive archive = Archive.create(Objects.requireNonNullElse(folder, Path.of("faults-" + now)));
        archive.clear();
        out().println(plan.command());
        return conclude(Campaign.run(plan, archive, out(), jobs), archive.report());
    }

    Plan plan() {
        Target target = Target.parse(mode);
        Setup setup =
                serverOptions.setup(target, inRange("--servers", servers, 3, 7), lineupOptions.lineup(target, servers));
        Set<Check> checks = chosen(Check.class, "check", checkNames, Plan.promisedBy(setup));
        Set<Workload> workloads =
                chosen(Workload.class, "workload", workloadNames, Aim.at(checks).workloads());
        if (!workloadNames.isEmpty() && checkNames.isEmpty()) {
            checks.removeIf(check -> !Aim.feeds(workloads, check));
        }
        for (Check check : checks) {
            if (!Aim.feeds(workloads, check)) {
                throw new BadInputException("these workloads give the check " + Names.of(check) + " nothing to judge");
            }
        }
        if (workloads.contains(Workload.QUERIES) && !setup.answersQueries()) {
            throw new BadInputException("queries need this build's servers, not ZooKeeper's or those of --release");
        }
        List<String> source = new ArrayList<>();
        Crash crash = new Crash(FaultKind.POWER_CUT, Objects.requireNonNullElse(gapMillis, Crash.DEFAULT.gapMillis()));
        List<Schedule> schedules = typed.isEmpty() && scheduleFile == null
                ? draw(setup.layout(), checks, source)
                : parse(setup.layout(), crash, source);
        return new Plan(setup, checks, workloads, schedules, Plan.command(setup, checks, workloads, source));
    }

    /** Adds to {@code source} the options that give the same schedules again. */
    private List<Schedule> draw(Layout layout, Set<Check> checks, List<String> source) {
        int count = inRange("--sequences", Objects.requireNonNullElse(sequences, DEFAULT_SEQUENCES), 1, MAX_SEQUENCES);
        Set<FaultKind> faults =
                chosen(FaultKind.class, "fault", faultNames, Aim.at(checks).faults());
        if (!faultNames.isEmpty()) {
            source.addAll(List.of("--faults", Names.join(faults, ",")));
        }
        if (gapMillis != null) {
            source.addAll(List.of("--gap", gapMillis.toString()));
        }
        if (holdMillis != null) {
            source.addAll(List.of("--hold", holdMillis.toString()));
        }
        source.addAll(List.of("--sequences", Integer.toString(count), "--seed", Long.toString(seed)));
        return new ScheduleGenerator(layout, faults, given(gapMillis), given(holdMillis)).campaign(seed, count);
    }

    private static OptionalInt given(@Nullable Integer option) {
        return option == null ? OptionalInt.empty() : OptionalInt.of(option);
    }

    private List<Schedule> parse(Layout layout, Crash crash, List<String> source) {
        if (!faultNames.isEmpty()) {
            throw new BadInputException("--faults is for drawn schedules; a typed one names its own, as in 345+kill");
        }
        if (holdMillis != null) {
            throw new BadInputException("--hold is for drawn schedules; a typed step has its own, as in 345+hold:300");
        }
        ScheduleParser parser = new ScheduleParser(layout, crash);
        List<Schedule> schedules =
                new ArrayList<>(typed.stream().map(parser::parse).toList());
        if (scheduleFile != null) {
            schedules.addAll(parser.parseFile(scheduleFile));
        }
        inRange("the number of schedules", schedules.size(), 1, MAX_SEQUENCES);
        int times =
                inRange("--sequences", Objects.requireNonNullElse(sequences, 1), 1, MAX_SEQUENCES / schedules.size());
        schedules.forEach(schedule -> source.addAll(List.of("--schedule", schedule.text())));
        if (times > 1) {
            source.addAll(List.of("--sequences", Integer.toString(times)));
        }
        return Collections.nCopies(times, schedules).stream()
                .flatMap(List::stream)
                .toList();
    }
}
