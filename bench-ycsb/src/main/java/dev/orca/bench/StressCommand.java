package dev.orca.bench;

import dev.orca.bench.result.Machine;
import dev.orca.bench.stress.Outcome;
import dev.orca.bench.stress.Scenario;
import dev.orca.bench.stress.Stage;
import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.EnsembleBuilder;
import dev.orca.ensemble.EnsembleException;
import dev.orca.ensemble.Flavor;
import dev.orca.ensemble.JvmPreset;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.HdrHistogram.Histogram;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code orca bench stress}. Each row is printed as soon as it is measured. */
@Command(
        name = "stress",
        description = "Overloads Orca and ZooKeeper in turn, and shows what that does to other clients.",
        sortOptions = false)
final class StressCommand implements Callable<Integer> {
    private static final String ROW = "  %-18s %9s %5s %26s %18s  %s";

    @Spec
    @SuppressWarnings("NullAway.Init")
    private CommandSpec spec;

    @Parameters(paramLabel = "CASE", description = "Default: all.")
    List<String> names = new ArrayList<>();

    @Option(
            names = "--systems",
            split = ",",
            paramLabel = "NAME",
            description = "Orca's modes, zookeeper or zookeeper-nosync. Default: zookeeper,linearizable.")
    List<String> systems = List.of("zookeeper", "linearizable");

    @Option(names = "--list", description = "Describe the cases, and run none.")
    boolean list;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @Override
    public Integer call() throws InterruptedException {
        List<Scenario> scenarios = names.isEmpty()
                ? Scenario.all()
                : names.stream().map(StressCommand::named).toList();
        List<Flavor> flavors = systems.stream().map(Flavor::named).toList();
        if (list) {
            scenarios.forEach(scenario -> print("%-16s %s", scenario.name(), scenario.description()));
            return ExitCode.OK;
        }
        Machine machine = Machine.current();
        print("%s cores, %s, %s", machine.cores(), machine.os(), machine.java());
        print(ROW, "", "needless", "lost", "writes elsewhere, ms", "reads there, ms", "");
        print(ROW, "", "elections", "sess.", "median, p99, longest", "p99, longest", "");
        boolean orcaUnharmed = true;
        StopSignal signal = new StopSignal();
        try {
            for (Scenario scenario : scenarios) {
                print("%n%s: %s", scenario.name(), scenario.description());
                for (Flavor flavor : flavors) {
                    orcaUnharmed &= comesThrough(scenario, flavor) || !flavor.isOrca();
                }
            }
        } finally {
            signal.release();
        }
        return orcaUnharmed ? ExitCode.OK : ExitCode.SOFTWARE;
    }

    private static Scenario named(String name) {
        return Scenario.all().stream()
                .filter(scenario -> scenario.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("unknown case '" + name + "', expected one of "
                        + Scenario.all().stream().map(Scenario::name).toList()));
    }

    private boolean comesThrough(Scenario scenario, Flavor flavor) throws InterruptedException {
        EnsembleBuilder builder = Ensemble.builder()
                .flavor(flavor)
                .fsyncDelay(Duration.ofMillis(2))
                .jvm(JvmPreset.PLAIN)
                .jvmOptions("-Xms1g", "-Xmx1g");
        scenario.needs().accept(builder);
        try (Ensemble ensemble = builder.start();
                Stage stage = new Stage(ensemble, Stage.Size.FULL, scenario.name())) {
            Outcome outcome = scenario.script().play(stage);
            printRow(flavor, outcome);
            return outcome.unharmed();
        } catch (IOException | EnsembleException e) {
            print("  %-18s broke down: %s", flavor, String.valueOf(e.getMessage()));
            return false;
        }
    }

    private void printRow(Flavor flavor, Outcome outcome) {
        print(
                ROW,
                flavor,
                outcome.elections(),
                outcome.lostSessions(),
                millis(outcome.writeMicros(), 50, 99, 100),
                millis(outcome.readMicros(), 99, 100),
                outcome.remark());
        if (outcome.failedRequests() > 0) {
            print("    %s requests of the bystanders failed", outcome.failedRequests());
        }
        outcome.deaths().forEach(death -> print("    %s", death));
    }

    private static String millis(Histogram micros, int... percentiles) {
        StringBuilder figures = new StringBuilder();
        for (int percentile : percentiles) {
            figures.append(String.format(Locale.ROOT, " %7.1f", micros.getValueAtPercentile(percentile) / 1e3));
        }
        return figures.toString();
    }

    @SuppressWarnings("AnnotateFormatMethod") // That annotation is not on the class path.
    private void print(String format, Object... values) {
        PrintWriter out = spec.commandLine().getOut();
        out.println(String.format(Locale.ROOT, format, values).stripTrailing());
        out.flush();
    }
}
