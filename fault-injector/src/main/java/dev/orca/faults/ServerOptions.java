package dev.orca.faults;

import dev.orca.faults.cluster.Lineup;
import dev.orca.faults.cluster.Setup;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The options of every subcommand that starts servers. */
final class ServerOptions {
    private static final int MAX_JOBS = 64;

    @Option(names = "--kernel-power-cut", description = "Lets the kernel cut the power, on ext4 images. Needs root.")
    boolean kernelPowerCut;

    @Option(
            names = "--patience",
            paramLabel = "SECONDS",
            description = "How long a healthy ensemble may take to serve (default: ${DEFAULT-VALUE}).")
    int patienceSeconds = 60;

    @Option(names = "--config", paramLabel = "KEY=VALUE", description = "A further line for each zoo.cfg.")
    List<String> config = new ArrayList<>();

    @Option(
            names = "--jobs",
            paramLabel = "N",
            description = "How many sequences run at once, each on an ensemble of its own (default: ${DEFAULT-VALUE}).")
    int jobs = 1;

    int jobs() {
        return Subcommand.inRange("--jobs", jobs, 1, MAX_JOBS);
    }

    Setup setup(Target target, int servers, Lineup lineup) {
        for (String line : config) {
            if (!line.matches(" *[\\w.-]+ *=.*")) {
                throw new BadInputException("--config takes KEY=VALUE, not '" + line + "'");
            }
        }
        Duration patience = Duration.ofSeconds(Subcommand.inRange("--patience", patienceSeconds, 1, 3600));
        return new Setup(target, servers, lineup, kernelPowerCut, patience, List.copyOf(config));
    }
}
