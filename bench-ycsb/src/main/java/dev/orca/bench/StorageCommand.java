package dev.orca.bench;

import dev.orca.bench.result.Machine;
import dev.orca.bench.storage.DetectionUnderLoad;
import dev.orca.bench.storage.Restarts;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

/** {@code orca bench storage}. */
@Command(
        name = "storage",
        description = "Measures what detecting damage costs at a start and under load, and a repair against a resync.",
        sortOptions = false)
final class StorageCommand extends Subcommand {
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
        Planner.range("--znodes", znodes, 1000, 1_500_000);
        Planner.range("--runs", runs, 0, 100);
        Planner.range("--load-seconds", loadSeconds, 0, 600);
        Machine machine = Machine.current();
        print(List.of(machine.cores() + " cores, " + machine.os() + ", " + machine.java()));
        StopSignal signal = new StopSignal();
        try {
            if (runs > 0) {
                print(new Restarts(znodes, this::say).measure(runs));
            }
            if (loadSeconds > 0) {
                print(new DetectionUnderLoad(this::say).measure(Duration.ofSeconds(loadSeconds)));
            }
        } finally {
            signal.release();
        }
        return ExitCode.OK;
    }
}
