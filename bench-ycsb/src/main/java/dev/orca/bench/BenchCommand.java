package dev.orca.bench;

import dev.orca.bench.report.JsonReport;
import dev.orca.bench.report.TextReport;
import dev.orca.bench.result.Comparison;
import dev.orca.bench.result.Report;
import dev.orca.bench.system.Folders;
import dev.orca.ensemble.EnsembleException;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code orca bench}. Tables go to standard output, and progress to standard error. */
@Command(
        name = "bench",
        description = "Runs YCSB workloads against Orca and Apache ZooKeeper, and prints the ratios.",
        subcommands = {
            QueryBenchCommand.class,
            ScaleCommand.class,
            StorageCommand.class,
            StressCommand.class,
            WitnessBenchCommand.class
        },
        sortOptions = false,
        abbreviateSynopsis = true,
        usageHelpWidth = 110)
public final class BenchCommand implements Callable<Integer> {
    private static final List<String> ONLY_FOR_OWN_SERVERS = List.of(
            "--modes",
            "--baselines",
            "--etcd",
            "--servers",
            "--down",
            "--fsync-ms",
            "--three-sites",
            "--jvm-option",
            "--zoo-cfg");

    @Spec
    @SuppressWarnings("NullAway.Init")
    private CommandSpec spec;

    @Mixin
    private BenchOptions options = new BenchOptions();

    @Mixin
    private Outputs outputs = new Outputs();

    @Option(
            names = "--from",
            split = ",",
            paramLabel = "FILE",
            description = "Measure nothing, and report what these JSON files hold.")
    private List<Path> from = new ArrayList<>();

    @Option(
            names = "--dir",
            paramLabel = "FOLDER",
            description =
                    "Where servers keep their data while they run, and leave their logs. Default: a temporary one.")
    private @Nullable Path dir;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    private final long startNanos = System.nanoTime();
    private final List<Comparison> comparisons = new ArrayList<>();

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new BenchCommand()).execute(arguments));
    }

    @Override
    public Integer call() {
        List<Plan> plans;
        try {
            plans = prepare();
        } catch (IllegalArgumentException | IOException e) {
            return fail(ExitCode.USAGE, e.getMessage());
        }
        StopSignal signal = new StopSignal();
        try {
            if (plans.isEmpty()) {
                comparisons.forEach(this::print);
                outputs.write(new Report(comparisons));
            } else {
                measure(plans);
            }
        } catch (IOException | EnsembleException e) {
            return fail(ExitCode.SOFTWARE, e.getMessage());
        } catch (InterruptedException e) {
            return fail(ExitCode.SOFTWARE, "interrupted");
        } finally {
            signal.release();
        }
        long errors = new Report(comparisons).errorCount();
        return errors == 0 ? ExitCode.OK : fail(ExitCode.SOFTWARE, errors + " operations failed");
    }

    private List<Plan> prepare() throws IOException {
        outputs.checkWritable();
        for (Path file : from) {
            comparisons.addAll(JsonReport.read(file).comparisons());
        }
        if (!from.isEmpty()) {
            return List.of();
        }
        for (String option : ONLY_FOR_OWN_SERVERS) {
            if (options.connect != null && spec.commandLine().getParseResult().hasMatchedOption(option)) {
                throw new IllegalArgumentException(option + " has no meaning with --connect");
            }
        }
        List<Plan> plans = new Planner(options, this::progress).plans();
        if (outputs.svg != null && plans.stream().noneMatch(Plan::timesAClosedLoop)) {
            throw new IllegalArgumentException(Outputs.NO_CHART);
        }
        if (dir != null && !((dir.toFile().mkdirs() || Files.isDirectory(dir)) && Files.isWritable(dir))) {
            throw new IllegalArgumentException("cannot write to the folder " + dir);
        }
        return plans;
    }

    /** Writes the report files after each comparison, so that a later failure does not cost the earlier ones. */
    private void measure(List<Plan> plans) throws IOException, InterruptedException {
        Path folder = dir != null ? dir.toAbsolutePath() : Files.createTempDirectory("orca-bench-");
        boolean keepLogs = dir != null;
        try {
            for (Plan plan : plans) {
                try (ComparisonRun run = new ComparisonRun(plan, folder, this::progress)) {
                    Comparison comparison = run.run();
                    comparisons.add(comparison);
                    print(comparison);
                }
                outputs.write(new Report(comparisons));
            }
            keepLogs |= options.connect == null && new Report(comparisons).errorCount() > 0;
        } catch (IOException | EnsembleException e) {
            keepLogs |= options.connect == null && !Thread.currentThread().isInterrupted();
            throw e;
        } finally {
            if (keepLogs) {
                progress("the servers' logs are in " + folder);
            } else {
                Folders.delete(folder);
            }
        }
    }

    private void print(Comparison comparison) {
        PrintWriter out = spec.commandLine().getOut();
        out.println();
        out.print(TextReport.render(comparison));
        out.flush();
    }

    private void progress(String message) {
        long seconds = (System.nanoTime() - startNanos) / 1_000_000_000;
        say(String.format(Locale.ROOT, "%3d:%02d  %s", seconds / 60, seconds % 60, message));
    }

    private int fail(int exitCode, @Nullable String cause) {
        say("orca bench: " + cause);
        return exitCode;
    }

    private void say(String line) {
        PrintWriter err = spec.commandLine().getErr();
        err.println(line.replaceAll("\\p{Cc}", "?"));
        err.flush();
    }
}
