package dev.orca.faults.cluster;

import dev.orca.ensemble.Flavor;
import dev.orca.faults.Target;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What the servers run, where that is not simply this build.
 *
 * @param release the unpacked distribution that Orca's servers start from
 * @param upgrade whether each of them runs this build from its first restart on
 */
public record Lineup(Optional<Path> release, boolean upgrade) {
    public static final Lineup THIS_BUILD = new Lineup(Optional.empty(), false);

    /** The options of {@code run} that give this lineup. */
    public List<String> options() {
        List<String> words = new ArrayList<>();
        release.ifPresent(folder -> words.addAll(List.of("--release", folder.toString())));
        if (upgrade) {
            words.add("--upgrade");
        }
        return words;
    }

    Flavor firstFlavor(Target target) {
        if (target.upstream()) {
            return target.equals(Target.NO_SYNC) ? Flavor.ZOOKEEPER_NOSYNC : Flavor.ZOOKEEPER;
        }
        return release.map(folder -> Flavor.release(target.mode(), folder)).orElse(Flavor.orca(target.mode()));
    }
}
