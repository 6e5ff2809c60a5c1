package dev.orca.faults;

import dev.orca.ensemble.Flavor;
import dev.orca.faults.cluster.Lineup;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that add witnesses or observers, or make servers run something other than this build. */
final class LineupOptions {
    private static final int MAX_OBSERVERS = 2;

    @Option(names = "--release", paramLabel = "DIR", description = "Runs the servers of this unpacked distribution.")
    @Nullable
    Path release;

    @Option(names = "--upgrade", description = "With --release: each server runs this build from its first restart on.")
    boolean upgrade;

    @Option(
            names = "--witnesses",
            paramLabel = "N",
            description = "How many of the voters, the last ones, are witnesses; fewer than half (default: 0).")
    int witnesses;

    @Option(names = "--observers", paramLabel = "N", description = "0 to 2, numbered after the voters (default: 0).")
    int observers;

    @Option(
            names = "--upstream",
            split = ",",
            paramLabel = "SERVER",
            description = "The voters and observers that run unpatched ZooKeeper beside Orca.")
    List<Integer> upstream = new ArrayList<>();

    Lineup lineup(Target target, int voters) {
        int servers = voters + Subcommand.inRange("--observers", observers, 0, MAX_OBSERVERS);
        upstream.forEach(server -> Subcommand.inRange("--upstream", server, 1, servers));
        List<Integer> mixedIn = List.copyOf(new TreeSet<>(upstream));
        if (!mixedIn.isEmpty() && (target.upstream() || mixedIn.size() == servers)) {
            throw new BadInputException("--upstream needs a mode of Orca, and must leave a server to run it");
        }
        Subcommand.inRange("--witnesses", witnesses, 0, (voters - 1) / 2);
        if (witnesses > 0 && (target.upstream() || mixedIn.stream().anyMatch(server -> server <= voters))) {
            throw new BadInputException("--witnesses needs Orca on every voter");
        }
        if (release != null) {
            requireDistribution(target, release);
        } else if (upgrade) {
            throw new BadInputException("--upgrade needs --release, which names what to upgrade from");
        }
        return new Lineup(Optional.ofNullable(release), upgrade, witnesses, observers, mixedIn);
    }

    private static void requireDistribution(Target target, Path folder) {
        if (target.upstream()) {
            throw new BadInputException("--release needs a mode of Orca, not " + target.name());
        }
        try {
            Flavor.release(target.mode(), folder);
        } catch (IllegalArgumentException e) {
            throw new BadInputException(String.valueOf(e.getMessage()));
        }
    }
}
