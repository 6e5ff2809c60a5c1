package dev.orca.bench;

import dev.orca.bench.query.QueryBench;
import dev.orca.bench.query.QueryPlan;
import dev.orca.bench.query.QueryPlan.Part;
import dev.orca.client.QueryBrokenOffException;
import dev.orca.ensemble.EnsembleException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.zookeeper.KeeperException;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

/** {@code orca bench query}. */
@Command(
        name = "query",
        description = "Measures queries with and without an index, pages, and what an index costs writes.",
        sortOptions = false)
final class QueryBenchCommand extends Subcommand {
    @Option(
            names = "--parts",
            split = ",",
            paramLabel = "NAME",
            description = "Of finding, writes, pages and outage. Default: all.")
    List<String> parts = Stream.of(Part.values()).map(Part::name).toList();

    @Option(
            names = "--jobs",
            paramLabel = "N",
            description = "That are searched and written; one in 1000 matches. Default: 100000.")
    int jobs = 100_000;

    @Option(
            names = "--children",
            paramLabel = "N",
            description = "Of the larger parent that is paged; the smaller has a hundredth. Default: 1000000.")
    int children = 1_000_000;

    @Option(
            names = "--runs",
            paramLabel = "N",
            description = "Of each figure, and twice as many of writes. Default: 5.")
    int runs = 5;

    @Option(
            names = "--duration",
            paramLabel = "TIME",
            converter = BenchOptions.Time.class,
            description = "Of one run. Default: 1s.")
    Duration duration = Duration.ofSeconds(1);

    @Option(
            names = "--warm-up",
            paramLabel = "TIME",
            converter = BenchOptions.Time.class,
            description = "For the writes; the other parts get less. Default: 30s.")
    Duration warmUp = Duration.ofSeconds(30);

    @Option(names = "--jvm-option", paramLabel = "OPTION", description = "For every server. May repeat.")
    List<String> jvmOptions = new ArrayList<>();

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @Override
    public Integer call() {
        QueryPlan plan;
        try {
            plan = plan();
        } catch (IllegalArgumentException e) {
            return fail(ExitCode.USAGE, e.getMessage());
        }
        StopSignal signal = new StopSignal();
        try {
            QueryBench.run(plan, this::print, this::say);
            return ExitCode.OK;
        } catch (IOException | KeeperException | QueryBrokenOffException | EnsembleException e) {
            return fail(ExitCode.SOFTWARE, e.getMessage());
        } catch (InterruptedException e) {
            return fail(ExitCode.SOFTWARE, "interrupted");
        } finally {
            signal.release();
        }
    }

    private QueryPlan plan() {
        Planner.range("--jobs", jobs, 5000, 500_000);
        Planner.range("--children", children, 20_000, 2_000_000);
        Planner.range("--runs", runs, 1, 100);
        if (duration.isZero()) {
            throw new IllegalArgumentException("--duration must be more than 0");
        }
        return new QueryPlan(
                parts.stream().map(QueryBenchCommand::part).collect(Collectors.toSet()),
                jobs,
                children,
                runs,
                duration,
                warmUp,
                jvmOptions);
    }

    private static Part part(String name) {
        return Stream.of(Part.values())
                .filter(part -> part.name().equalsIgnoreCase(name.strip()))
                .findAny()
                .orElseThrow(() -> new IllegalArgumentException(
                        "unknown part '" + name + "': use finding, writes, pages or outage"));
    }
}
