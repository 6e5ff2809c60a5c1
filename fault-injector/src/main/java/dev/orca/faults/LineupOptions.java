package dev.orca.faults;

import dev.orca.ensemble.Flavor;
import dev.orca.faults.cluster.Lineup;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that make servers run something other than this build. */
final class LineupOptions {
    @Option(names = "--release", paramLabel = "DIR", description = "Runs the servers of this unpacked distribution.")
    @Nullable
    Path release;

    @Option(names = "--upgrade", description = "With --release: each server runs this build from its first restart on.")
    boolean upgrade;

    Lineup lineup(Target target) {
        if (release != null) {
            requireDistribution(target, release);
        } else if (upgrade) {
            throw new BadInputException("--upgrade needs --release, which names what to upgrade from");
        }
        return new Lineup(Optional.ofNullable(release), upgrade);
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
