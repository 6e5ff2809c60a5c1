package dev.orca.bench;

import dev.orca.bench.result.Machine;
import dev.orca.bench.storage.DetectionUnderLoad;
import dev.orca.bench.storage.Restarts;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code orca bench storage}. Tables go to standard output, and progress to standard error. */
@Command(
        name = "storage",
        description = "Measures what detecting damage costs at a start and under load, and a repair against a resync.",
        sortOptions = false)
final class StorageCommand implements Callable<Integer> {
    @Spec
    @SuppressWarnings("NullAway.Init")
    private CommandSpec spec;

    @Option(names = "--znodes", paramLabel = "N", description = "In the store that is restarted. Default: 1000000.")
    int znodes = 1_000_000;

    @Option(names = "--runs", paramLabel = "N", description = "Restarts of each kind; 0 for none. Default: 5.")
    int runs = 5;

    @Option(
            names = "--load-seconds",
            paramLabel = "N",
            description = "Of measured load, after half as many to warm up; 0 for none. Default: 120.")
    int loadSeconds = 120;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @Override
    public Integer call() throws IOException, InterruptedException {
        requireWithin("--znodes", znodes, 1000, 1_500_000);
        requireWithin("--runs", runs, 0, 100);
        requireWithin("--load-seconds", loadSeconds, 0, 600);
        Machine machine = Machine.current();
        print(List.of(machine.cores() + " cores, " + machine.os() + ", " + machine.java()));
        StopSignal signal = new StopSignal();
        try {
            if (runs > 0) {
                print(new Restarts(znodes, this::progress).measure(runs));
            }
            if (loadSeconds > 0) {
                print(new DetectionUnderLoad(this::progress).measure(Duration.ofSeconds(loadSeconds)));
            }
        } finally {
            signal.release();
        }
        return ExitCode.OK;
    }

    private static void requireWithin(String option, int value, int lowest, int highest) {
        if (value < lowest || value > highest) {
            throw new IllegalArgumentException(
                    option + " must be from " + lowest + " to " + highest + ", not " + value);
        }
    }

    private void print(List<String> lines) {
        PrintWriter out = spec.commandLine().getOut();
        lines.forEach(out::println);
        out.println();
        out.flush();
    }

    private void progress(String message) {
        PrintWriter err = spec.commandLine().getErr();
        err.println(message);
        err.flush();
    }
}
